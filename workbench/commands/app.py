"""`workbench app`."""

from typing import Annotated
from urllib.parse import parse_qs

import typer

from workbench.base.errors import WorkbenchError
from workbench.commands.options import Data

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to serve on.")]
Address = Annotated[str, typer.Option(help="0.0.0.0 lets others in.")]
Show = Annotated[bool, typer.Option(help="Open it in a browser.")]


def app(
    data: Data = "scenes", port: Port = 5006, address: Address = "localhost", show: Show = True
) -> None:
    """Serve the workbench, by default to this machine only."""
    serve(data, port, address, show)


def serve(data: str, port: int, address: str, show: bool, query: str = "") -> None:
    """Serve until stopped. The query stands in wherever an address has none."""
    from workbench.ui.startup import prepare_server

    prepare_server()

    import panel as pn

    from workbench.ui.client_trust import is_loopback
    from workbench.ui.served import TITLE, visitors_page

    def page() -> pn.Row:
        if query and not pn.state.session_args:
            asked = parse_qs(query).items()
            pn.state.session_args.update({k: [v.encode() for v in all] for k, all in asked})
        return visitors_page(data)

    origins = [f"localhost:{port}", f"127.0.0.1:{port}"] if is_loopback(address) else ["*"]
    try:
        pn.serve(
            {"/": page},
            port=port,
            address=address,
            websocket_origin=origins,
            title=TITLE,
            show=show,
        )
    except OSError as error:
        raise WorkbenchError(
            f"Can't serve on {address}:{port} ({error.strerror}). Try another --port."
        ) from None

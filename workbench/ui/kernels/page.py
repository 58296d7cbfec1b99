"""The page, which stacks its two views."""

import panel as pn

from workbench.ui import style
from workbench.ui.kernels.before_after import BeforeAfterView
from workbench.ui.kernels.matrices import MatricesView
from workbench.ui.state import State
from workbench.ui.view import View


class KernelsPage(View):
    """The Kernels page: the embedding before and after learning, and below it the kernel matrices.

    Parameters
    ----------
    state : State
        The visitor's choices and results. Views of one state follow each other.

    Attributes
    ----------
    spaces : BeforeAfterView
        The two embeddings, with their neighbour scores.
    matrices : MatricesView
        The matrices and their alignments.

    Examples
    --------
    >>> from workbench import State
    >>> from workbench.ui.kernels import KernelsPage
    >>> state = State("digits", kernels="ink", n_train=10)
    >>> page = KernelsPage(state)
    >>> _ = state.wait()
    >>> page.matrices.found.base
    ['ink']
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self.spaces, self.matrices = BeforeAfterView(state), MatricesView(state)
        self._page = style.long_page(self.spaces, self.matrices)

    def __panel__(self) -> pn.Column:
        return self._page

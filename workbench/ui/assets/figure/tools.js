const FILES = {svg: "SVG", pdf: "PDF", csv: "CSV"}
const WIDTHS = {column: "One column wide", page: "A page wide"}

function options(choices) {
  return Object.entries(choices).map(([value, textContent]) => make("option", {value, textContent}))
}

// The buttons at a figure's foot. `on` has what they do.
class Tools {
  constructor(on) {
    const button = (kind, label, title, onclick) => make(`button${kind}`, {title, ariaLabel: title, onclick}, label)
    const width = make("select", {ariaLabel: "Width in print"}, ...options(WIDTHS))
    const ask = (kind) => {
      this.say(`Making the ${FILES[kind]}…`)
      on.download({kind, width: width.value})
    }
    const files = Object.entries(FILES).map(([kind, label]) => make("button", {onclick: () => ask(kind)}, label))
    this.status = make("p.caption", {role: "status", hidden: true})
    this.menu = make("div.files", {popover: "auto"}, make("div.line", {}, ...files), width, this.status)
    this.opener = button(".icon.save", "", "Download this figure", () => this.place())
    this.opener.popoverTargetElement = this.menu
    this.zoomIn = button(".icon", "+", "Zoom in", () => on.zoom(1.5))
    this.zoomOut = button(".icon", "−", "Zoom out", () => on.zoom(1 / 1.5))
    this.enlarge = button(".icon.names", "Names", "Enlarge, to read and sort them", on.enlarge)
    this.whole = button("", "", "", on.whole)
    const arrange = () => on.arrange({order: this.order.value, search: this.search.value})
    this.search = make("input", {type: "search", placeholder: "Search", ariaLabel: "Search the names", oninput: arrange})
    this.order = make("select", {ariaLabel: "Order", onchange: arrange})
    this.extent = make("span.caption.clipped")
    const parts = ["opener", "zoomIn", "zoomOut", "enlarge", "search", "order", "whole", "extent", "menu"]
    this.element = make("div.foot", {}, ...parts.map((name) => this[name]))
  }

  // The menu is a popover, since a small figure would clip it.
  place() {
    const {left, top, height} = this.opener.getBoundingClientRect(), scale = height / this.opener.offsetHeight
    Object.assign(this.menu.style, {left: `${left}px`, bottom: `${innerHeight - top + 4}px`, scale})
    this.say("")
  }

  say(words, isFault = false) {
    Object.assign(this.status, {textContent: words, hidden: !words, className: isFault ? "bad" : "caption"})
  }

  // `orders` are a heatmap's, in an enlarged card.
  offer(orders) {
    this.search.hidden = this.order.hidden = !orders
    if (!orders) this.search.value = ""
    const {value} = this.order, listed = JSON.stringify(orders)
    if (listed === this.listed) return
    this.listed = listed
    this.order.replaceChildren(...options(orders ?? {}))
    if (value in (orders ?? {})) this.order.value = value
  }
}

const CONFIG = {displayModeBar: false, doubleClick: "reset", showTips: false}
const PLOTS_KEPT = 4
const WEBGL_TRACE = '"type":"scattergl"', SVG_TRACE = '"type":"scatter"'

let webGL

// Remote desktops often lack it. Asking starts it up, so only a figure that needs it asks.
function hasWebGL() {
  return webGL ??= Boolean(new OffscreenCanvas(1, 1).getContext("webgl"))
}

// The last few figures stay drawn, out of the document, so that going back to one costs no drawing.
class Plots {
  constructor(surface, listen) {
    Object.assign(this, {surface, listen, kept: []})
  }

  get shown() {
    return this.kept.at(-1)?.plot
  }

  // `look` stands for all else that `layoutOf` depends on. Returns whether anything changed.
  async show(given, look, layoutOf) {
    const text = !given.includes(WEBGL_TRACE) || hasWebGL() ? given : given.replaceAll(WEBGL_TRACE, SVG_TRACE)
    const before = this.shown, entry = this.entryFor(text), {plot} = entry
    if (before && before !== plot) {
      Plotly.Fx.unhover(before)
      before.remove()
    }
    if (plot.parentNode !== this.surface) this.surface.prepend(plot)
    this.kept = [...this.kept.filter((each) => each !== entry), entry]
    if (entry.text !== text) Object.assign(entry, {text, figure: JSON.parse(text), look: null})
    const wanted = look(entry.figure), isNew = !plot.on
    if (entry.look === wanted && (before === plot || !entry.isTouched)) return before !== plot
    if (entry.isTouched) entry.figure = JSON.parse(text) // Plotly has written its lasso or zoom into it
    Object.assign(entry, {look: wanted, isTouched: false})
    await Plotly.react(plot, entry.figure.data, layoutOf(entry.figure), CONFIG)
    if (isNew) {
      for (const name of ["plotly_selected", "plotly_relayout"]) plot.on(name, () => { entry.isTouched = true })
      this.listen(plot)
    }
    return true
  }

  entryFor(text) {
    const known = this.kept.find((each) => each.text === text)
    if (known) return known
    // A browser allows only a few WebGL contexts.
    if (this.kept.length && text.includes(WEBGL_TRACE)) return this.kept.at(-1)
    return this.kept.length < PLOTS_KEPT ? {plot: make("div.plot")} : this.kept[0]
  }

  clear() {
    for (const {plot} of this.kept.splice(0)) {
      Plotly.purge(plot)
      plot.remove()
    }
  }
}

// Plotly puts its rules in the document, where they don't reach a shadow root.
function plotlyRules() {
  const rules = document.getElementById("plotly.js-style-global")?.sheet.cssRules ?? []
  return make("style", {textContent: [...rules].map((rule) => rule.cssText).join("\n")})
}

const CONFIG = {displayModeBar: false, doubleClick: "reset", showTips: false}
const HOVER_DELAY_MS = 40

function part(parent, className) {
  const element = document.createElement("div")
  element.className = className
  parent?.append(element)
  return element
}

// Plotly puts its rules in the document, where they don't reach a shadow root.
function plotlyRules() {
  const style = document.createElement("style")
  const rules = document.getElementById("plotly.js-style-global")?.sheet.cssRules ?? []
  style.textContent = [...rules].map((rule) => rule.cssText).join("\n")
  return style
}

function describe(point) {
  const {curveNumber: trace, x, y, z = null, fullData} = point
  const index = point.pointNumber ?? point.pointIndex ?? null
  // Plotly leaves a heatmap cell's customdata out when the rows are typed arrays.
  const ofCell = Array.isArray(index) ? fullData?.customdata?.[index[0]]?.[index[1]] : null
  return {trace, index, x, y, z, customdata: point.customdata ?? ofCell ?? null}
}

export function render({model}) {
  const root = part(null, "pane figure")
  const [plot, ring, tooltip] = ["plot", "ring", "tooltip"].map((name) => part(root, name))
  ring.hidden = tooltip.hidden = true
  const post = messenger(model, root)
  let drawn = null, shownFacts = {}, size = "", asked = 0, timer, pointer, hovered, queue = Promise.resolve()

  // Plotly gives the nearest datum, which on a photograph is a few pixels off.
  function located(point) {
    const {xaxis, yaxis} = point
    const along = (axis, pixels) => axis.p2l(Math.min(Math.max(pixels, 0.01), axis._length - 0.01))
    const x = along(xaxis, pointer[0] - xaxis._offset), y = along(yaxis, pointer[1] - yaxis._offset)
    return {...describe(point), pointer: [x, y]}
  }

  function placeRing() {
    const {xaxis, yaxis} = plot._fullLayout ?? {}
    ring.hidden = !model.ring.length || !xaxis
    if (ring.hidden) return
    ring.style.left = `${xaxis._offset + xaxis.l2p(model.ring[0])}px`
    ring.style.top = `${yaxis._offset + yaxis.l2p(model.ring[1])}px`
  }

  function hideTooltip() {
    hovered = null
    tooltip.hidden = true
    askWhenStill()
  }

  function askWhenStill() {
    clearTimeout(timer)
    asked += 1
    if (!hovered || !model.asks_on_hover) return
    const message = {action: "hover", value: located(hovered), facts: shownFacts, asked}
    timer = setTimeout(() => model.send_msg(message), HOVER_DELAY_MS)
  }

  function showTooltip(answer) {
    if (answer.html === undefined || answer.asked !== asked) return
    tooltip.innerHTML = answer.html
    tooltip.hidden = false
    const [x, y] = pointer, {offsetWidth: width, offsetHeight: height} = tooltip
    tooltip.style.left = `${x + width + 14 > root.clientWidth ? x - width - 14 : x + 14}px`
    tooltip.style.top = `${Math.max(0, Math.min(y + 14, root.clientHeight - height))}px`
  }

  function listen() {
    const send = (action, value) => post({action, value, facts: shownFacts})
    root.prepend(plotlyRules())
    plot.on("plotly_click", ({points}) => send("click", located(points[0])))
    plot.on("plotly_deselect", () => send("select", null))
    plot.on("plotly_selected", (event) => {
      if (event?.lassoPoints || event?.range) {
        send("select", event.points.map((point) => point.customdata).filter((each) => each != null))
      }
    })
    plot.on("plotly_relayout", placeRing)
    plot.on("plotly_unhover", hideTooltip)
    plot.on("plotly_hover", ({points}) => {
      hovered = points[0]
      askWhenStill()
    })
  }

  async function draw() {
    const {figure, facts} = model.content, {clientWidth: width, clientHeight: height} = root
    if (!width || !height) return
    plot.hidden = figure === "{}"
    if (!plot.hidden && (figure !== drawn || size !== `${width}×${height}`)) {
      const {data, layout} = JSON.parse(figure), first = drawn === null
      drawn = figure
      hideTooltip()
      size = `${width}×${height}`
      await window.Plotly.react(plot, data, {...layout, width, height}, CONFIG)
      if (first) listen()
      placeRing()
    }
    shownFacts = facts
    announce(root, facts)
  }

  // One drawing at a time, always of the latest figure.
  const redraw = () => { queue = queue.then(draw).catch(console.error) }
  const observer = new ResizeObserver(redraw)
  observer.observe(root)
  for (const name of ["pointermove", "pointerdown"]) {
    root.addEventListener(name, ({clientX, clientY}) => {
      const box = root.getBoundingClientRect()
      pointer = [clientX - box.left, clientY - box.top]
      askWhenStill()
    }, true)
  }
  root.addEventListener("pointerleave", hideTooltip)
  model.on("content", redraw)
  model.on("ring", placeRing)
  model.on("msg:custom", showTooltip)
  model.on("remove", () => {
    observer.disconnect()
    window.Plotly.purge(plot)
  })
  return root
}

const HOVER_DELAY_MS = 40
const PLOTLY_HOVER_MS = 70 // it looks for the point under the pointer every 50 ms
const MOST_NAMED = 30 // a small heatmap with more classes names none
const FOOT = 30 // px under an enlarged heatmap, for its tools
const KEYS = "Figure. The arrow keys move from point to point, and Enter chooses one."

// A sorted heatmap tells its cells by the places that they had.
function describe(point) {
  const {curveNumber: trace, z = null, fullData} = point
  let {x, y} = point, index = point.pointNumber ?? point.pointIndex ?? null, customdata = point.customdata
  if (Array.isArray(index)) {
    // Plotly leaves a heatmap cell's customdata out when the rows are typed arrays.
    customdata ??= fullData?.customdata?.[index[0]]?.[index[1]]
    const {row_places: rows, column_places: columns} = fullData?.meta ?? {}
    if (rows) y = rows[index[0]]
    if (columns) x = columns[index[1]]
    index = [rows ? y : index[0], columns ? x : index[1]]
  }
  return {trace, index, x, y, z, customdata: customdata ?? null}
}

export function render({model, view}) {
  const [ring, cursor, tooltip] = ["ring", "cursor", "tooltip"].map((name) => make(`div.${name}`, {hidden: true}))
  const surface = make("div.surface", {tabIndex: 0, role: "application", ariaLabel: KEYS}, ring, cursor, tooltip)
  const card = enlargeable(view), isEnlarged = () => Boolean(card?.matches(":popover-open"))
  const viewport = model.zooms ? viewportOf(view.parent) : new Viewport(), plots = new Plots(surface, listen)
  const tools = new Tools({
    download: (value) => {
      wantsFile = true
      send("download", value)
    },
    arrange: (value) => {
      viewport.set([0, 0], viewport.size)
      send("arrange", value)
    },
    zoom: (factor) => viewport.zoom(factor),
    enlarge: () => card.shadowRoot.querySelector(".enlarge").click(),
    whole: () => {
      showsWhole = !showsWhole
      redraw()
    },
  })
  const root = make("div.pane.figure", {}, surface, tools.element), post = messenger(model, root)
  const send = (action, value) => post({action, value, facts: shownFacts})
  const magnification = () => root.getBoundingClientRect().width / root.offsetWidth
  let shownFacts = {}, asked = 0, timer, pointer, hovered, queue = Promise.resolve()
  let showsWhole = false, wantsFile = false, told = "false false"

  // Plotly gives the nearest datum, which on a photograph is a few pixels off.
  function located(point) {
    const {xaxis, yaxis} = point
    const along = (axis, pixels) => axis.p2l(Math.min(Math.max(pixels, 0.01), axis._length - 0.01))
    const x = along(xaxis, pointer[0] - xaxis._offset), y = along(yaxis, pointer[1] - yaxis._offset)
    return {...describe(point), pointer: [x, y]}
  }

  function area() {
    const {xaxis, yaxis} = plots.shown._fullLayout, scale = magnification()
    return {width: xaxis._length * scale, height: yaxis._length * scale}
  }

  function placeRing() {
    const {xaxis, yaxis} = plots.shown?._fullLayout ?? {}
    ring.hidden = !model.ring.length || !xaxis
    if (ring.hidden) return
    const x = xaxis.l2p(model.ring[0]), y = yaxis.l2p(model.ring[1])
    ring.hidden = x < 0 || x > xaxis._length || y < 0 || y > yaxis._length
    Object.assign(ring.style, {left: `${xaxis._offset + x}px`, top: `${yaxis._offset + y}px`})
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

  function showTooltip(html) {
    tooltip.innerHTML = html
    tooltip.hidden = false
    const [x, y] = pointer, {offsetWidth: width, offsetHeight: height} = tooltip
    tooltip.style.left = `${x + width + 14 > root.clientWidth ? Math.max(0, x - width - 14) : x + 14}px`
    tooltip.style.top = `${Math.max(0, Math.min(y + 14, root.clientHeight - height))}px`
  }

  function hear(answer) {
    if (answer.html !== undefined && answer.asked === asked) showTooltip(answer.html)
    if (!wantsFile || !(answer.file || answer.refusal)) return // a notebook may show this pane twice
    wantsFile = false
    tools.say(answer.refusal ?? "", true)
    if (!answer.file) return
    save(answer.file, answer.content)
    tools.menu.hidePopover()
  }

  function listen(plot) {
    if (!root.querySelector("style")) root.prepend(plotlyRules())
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

  function clickAtPointer() {
    const plot = plots.shown
    pointAt(plot, pointer)
    setTimeout(() => plot._hoverdata?.length && send("click", located(plot._hoverdata[0])), PLOTLY_HOVER_MS)
  }

  function moveCursor(direction, isLong) {
    const stops = stopsOf(plots.shown), middle = [root.clientWidth / 2, root.clientHeight / 2]
    const stop = cursor.hidden ? nextStop(stops, middle)
      : isLong && nextStop(stops, pointer, direction, LONG_STEP) || nextStop(stops, pointer, direction)
    if (!stop) return viewport.pan(direction.map((each) => each / 3))
    pointer = stop
    cursor.hidden = false
    Object.assign(cursor.style, {left: `${stop[0]}px`, top: `${stop[1]}px`})
    pointAt(plots.shown, stop)
  }

  function press(event) {
    const {key} = event, zoom = model.zooms && {"+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0}[key]
    if (!plots.shown || event.ctrlKey || event.metaKey || event.altKey) return
    if (key in ARROWS) moveCursor(ARROWS[key], event.shiftKey)
    else if (["Enter", " "].includes(key) && !cursor.hidden) clickAtPointer()
    else if (typeof zoom === "number") viewport.zoom(zoom, cursor.hidden ? undefined : shareAtPointer())
    else return
    event.preventDefault()
  }

  function shareAtPointer() {
    const {xaxis, yaxis} = plots.shown._fullLayout
    return [xaxis, yaxis].map((axis, at) => Math.min(1, Math.max(0, (pointer[at] - axis._offset) / axis._length)))
  }

  // In a page that may scroll, the wheel is left to it until the visitor has zoomed in.
  function turnWheel(event) {
    if (!plots.shown || !(viewport.isPartial || model.zooms && (event.ctrlKey || isEnlarged()))) return
    event.preventDefault()
    const {deltaX, deltaY} = event, {width, height} = area()
    if (model.zooms) viewport.zoom(Math.exp(-Math.max(-60, Math.min(60, deltaY)) / 200), shareAtPointer())
    else if (viewport.size[1] < 1) viewport.pan([deltaX / width, deltaY / height])
    else viewport.pan([(deltaX + deltaY) / width, 0])
  }

  // Decides what part of the figure is on show, and which tools go with it.
  function frame(figure, width, height) {
    const names = namesOf(figure), isNamed = Boolean(names) && isEnlarged()
    const room = isNamed && cellsRoom(figure, names, width, height - FOOT)
    const readable = isNamed ? readableShares(names, room) : [1, 1]
    if (!model.zooms) viewport.set(viewport.start, showsWhole ? [1, 1] : readable)
    else if (figure.layout.images) viewport.fit(width, height, figure.layout)
    const long = viewport.size[1] < 1 ? 1 : 0, count = names?.[long].length
    const [first, last] = [0, viewport.size[long]].map((each) => Math.round((viewport.start[long] + each) * count))
    tools.extent.textContent = isNamed && viewport.isPartial ? `${first + 1}–${last} of ${count}: scroll or drag` : ""
    tools.whole.hidden = readable.every((share) => share === 1)
    tools.whole.textContent = tools.whole.ariaLabel = showsWhole ? "Show names" : "Show all"
    tools.enlarge.hidden = !card || isEnlarged() || !names?.some(({length}) => length > MOST_NAMED)
    tools.zoomIn.hidden = tools.zoomOut.hidden = !model.zooms || !figure.layout.images
    tools.opener.hidden = !figure.data.length && !figure.layout.images
    root.classList.toggle("partial", viewport.isPartial)
    return {names, room, height: height - (isNamed || model.content.orders ? FOOT : 0)}
  }

  function layoutOf(figure, width, {names, room, height}) {
    const layout = {...structuredClone(figure.layout), width, height}, {xaxis, yaxis} = layout
    if (room) nameAxes(layout, names, room, viewport)
    if (names) makeRoom(layout)
    if (model.zooms && layout.images) {
      xaxis.range = viewport.range(0, ...xaxis.range)
      yaxis.range = viewport.range(1, ...yaxis.range.reverse())
    }
    return layout
  }

  async function draw() {
    const {figure: text, facts, orders} = model.content, {clientWidth: width, clientHeight: height} = root
    if (!width || !height) return
    if (model.zooms && viewport.photo !== `${facts.source} ${facts.photo}`) {
      viewport.photo = `${facts.source} ${facts.photo}`
      viewport.reset()
    }
    tools.offer(orders)
    tools.element.hidden = surface.hidden = text === "{}"
    if (surface.hidden) plots.clear()
    else {
      let framed
      const look = (figure) => {
        framed = frame(figure, width, height)
        return `${width} ${framed.height} ${isEnlarged()} ${viewport}`
      }
      if (await plots.show(text, look, (figure) => layoutOf(figure, width, framed))) {
        hideTooltip()
        placeRing()
      }
    }
    shownFacts = facts
    announce(root, facts)
    const closeness = [isEnlarged(), model.zooms && viewport.isPartial]
    if (told !== (told = closeness.join(" "))) model.send_msg({action: "approach", value: closeness})
  }

  // One drawing at a time, always of the latest figure.
  const redraw = () => { queue = queue.then(draw).catch(console.error) }
  const observer = new ResizeObserver(redraw)
  observer.observe(root)
  for (const name of ["pointermove", "pointerdown", "wheel"]) {
    surface.addEventListener(name, ({clientX, clientY}) => {
      const box = root.getBoundingClientRect(), scale = magnification()
      pointer = [(clientX - box.left) / scale, (clientY - box.top) / scale]
      cursor.hidden = true
      askWhenStill()
    }, {capture: true, passive: true})
  }
  panByDragging(surface, viewport, area, clickAtPointer)
  surface.addEventListener("wheel", turnWheel, {passive: false})
  surface.addEventListener("pointerleave", hideTooltip)
  surface.addEventListener("keydown", press)
  surface.addEventListener("blur", () => {
    if (cursor.hidden) return
    cursor.hidden = true
    if (plots.shown) Plotly.Fx.unhover(plots.shown)
    hideTooltip()
  })
  root.addEventListener("keydown", keepFromNotebook)
  viewport.listeners.add(redraw)
  card?.addEventListener("workbench-enlarged", redraw)
  model.on("content", redraw)
  model.on("ring", placeRing)
  model.on("msg:custom", hear)
  model.on("remove", () => {
    observer.disconnect()
    viewport.listeners.delete(redraw)
    card?.removeEventListener("workbench-enlarged", redraw)
    plots.clear()
  })
  return root
}

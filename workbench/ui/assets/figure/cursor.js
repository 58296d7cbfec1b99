// From the keyboard, a cursor stands in for the pointer, and steps from one point or cell to the next.
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}
const LEAST_STEP = 1.5, LONG_STEP = 40 // px, without and with Shift

// The middles of the cells between these edges, thinned to those that can be told apart.
function middles(edges, axis) {
  const all = Array.from(edges).slice(1).map((edge, at) => (axis.c2p(edge) + axis.c2p(edges[at])) / 2)
  const kept = []
  for (const each of all) if (!(Math.abs(each - kept.at(-1)) < LEAST_STEP)) kept.push(each)
  return kept
}

// Each place that can be pointed at, with the subplot that it is in.
function stopsOf(plot) {
  return plot.calcdata.flatMap((points) => {
    const {trace} = points[0], subplot = plot._fullLayout._plots[trace.xaxis + trace.yaxis]
    if (!subplot || trace.visible !== true || trace.hoverinfo === "skip") return []
    const {xaxis, yaxis} = subplot
    let places
    if (trace.type === "heatmap") {
      const downs = middles(points[0].y, yaxis)
      places = middles(points[0].x, xaxis).flatMap((x) => downs.map((y) => [x, y]))
    } else if (trace.type === "bar") {
      const centres = points.map(({p0, p1, s0, s1}) => [(p0 + p1) / 2, (s0 + s1) / 2])
      places = centres.map((each) => trace.orientation === "h" ? each.reverse() : each)
        .map(([x, y]) => [xaxis.c2p(x), yaxis.c2p(y)])
    } else if (trace.type === "scattergl") {
      places = Array.from(points[0].t.x, (x, at) => [xaxis.c2p(x), yaxis.c2p(points[0].t.y[at])])
    } else {
      places = trace.type === "scatter" ? points.map(({x, y}) => [xaxis.c2p(x), yaxis.c2p(y)]) : []
    }
    return places.filter(([x, y]) => x >= 0 && x <= xaxis._length && y >= 0 && y <= yaxis._length)
      .map(([x, y]) => [xaxis._offset + x, yaxis._offset + y])
  })
}

// The nearest stop in a direction, where one straight ahead counts as nearer. With no direction, the nearest.
function nextStop(stops, [x, y], [right, down] = [0, 0], least = LEAST_STEP / 2) {
  let best = null, lowest = Infinity
  for (const stop of stops) {
    const dx = stop[0] - x, dy = stop[1] - y, ahead = dx * right + dy * down
    const cost = right || down ? ahead + 3 * Math.abs(dx * down + dy * right) : Math.hypot(dx, dy)
    if ((ahead >= least || !(right || down)) && cost < lowest) [best, lowest] = [stop, cost]
  }
  return best
}

// Has Plotly point at a place, as it would for the mouse.
function pointAt(plot, [x, y]) {
  const box = plot.getBoundingClientRect(), scale = box.width / plot.offsetWidth
  const clientX = box.left + x * scale, clientY = box.top + y * scale
  for (const layer of plot.querySelectorAll(".nsewdrag")) {
    const {left, right, top, bottom} = layer.getBoundingClientRect()
    if (clientX < left || clientX > right || clientY < top || clientY > bottom) continue
    layer.dispatchEvent(new MouseEvent("mousemove", {clientX: Math.round(clientX), clientY: Math.round(clientY)}))
    return
  }
}

// The names along a heatmap's axes, which its trace carries in `meta`.
const SIDES = [["xaxis", "columns"], ["yaxis", "rows"]]
const READABLE_PITCH = [8, 11], LEAST_PITCH = 7.5 // px for a column and for a row
const MOST_LETTERS = 20
const RULER = document.createElement("canvas").getContext("2d")

function namesOf({data}) {
  const meta = data.every((trace) => trace.type === "heatmap") && data[0]?.meta
  return meta?.rows || meta?.columns ? SIDES.map(([, side]) => meta[side] ?? []) : null
}

function tickText(name) {
  const letters = [...String(name)]
  const text = letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : name
  return make("i", {textContent: text}).innerHTML
}

function widthOf(texts, size, layout) {
  RULER.font = `${size}px ${layout.template.layout.font.family}`
  return Math.max(0, ...texts.map((text) => RULER.measureText(text).width))
}

// Plotly draws a figure twice if it finds that the names need more margin, so they get it at once.
function makeRoom(layout) {
  const {xaxis, yaxis} = layout, margin = {...layout.margin}
  const room = (axis, isFlat) => {
    const size = axis.tickfont?.size ?? 11, title = axis.title?.text ? 22 : 0
    axis.ticklabeloverflow = "allow" // or each name is measured once more
    const length = isFlat ? 1.4 * size : widthOf(axis.ticktext, size, layout)
    return Math.ceil(length) + (axis.ticklabelstandoff ?? 0) + title + 3
  }
  if (yaxis?.ticktext && yaxis.side !== "right") margin.l = Math.max(margin.l ?? 0, room(yaxis))
  if (xaxis?.ticktext && xaxis.side !== "top") margin.b = Math.max(margin.b ?? 0, room(xaxis, !xaxis.tickangle))
  layout.margin = margin
}

// About how many pixels the cells of an enlarged heatmap have, across and down.
function cellsRoom({layout}, names, width, height) {
  const [under, beside] = names.map((each) => widthOf(each.map(tickText), 10, layout) + 30)
  return [(width - beside) / panelsOf(layout), height - Math.min(under, height / 3)]
}

function panelsOf(layout) {
  return Math.max(1, Object.keys(layout).filter((key) => key.startsWith("xaxis")).length)
}

// The shares of the columns and of the rows whose names have room.
function readableShares(names, room) {
  return names.map(({length}, axis) => Math.min(1, room[axis] / READABLE_PITCH[axis] / length))
}

// Shows the viewport's part of every panel, with all the names that have room.
function nameAxes(layout, names, room, viewport) {
  SIDES.forEach(([key], place) => {
    const all = names[place], axis = layout[key] ??= {}
    const pitch = room[place] / (all.length * viewport.size[place])
    const keepsOwn = place === 0 && axis.ticktext && (axis.ticktext.length !== all.length || pitch > 24)
    if (!all.length) return
    for (const each of Object.keys(layout).filter((name) => name.startsWith(key))) {
      Object.assign(layout[each], {range: viewport.range(place, -0.5, all.length - 0.5), autorange: false, fixedrange: true})
    }
    if (keepsOwn) return
    delete axis.ticktext
    axis.showticklabels = pitch >= LEAST_PITCH
    if (!axis.showticklabels) return
    const tickfont = {...axis.tickfont, size: Math.min(11, pitch)}
    Object.assign(axis, {tickmode: "array", tickvals: [...all.keys()], ticktext: all.map(tickText), tickfont})
    Object.assign(axis, {tickangle: place || widthOf(axis.ticktext, 11, layout) + 6 < pitch ? 0 : -90, ticklabelstandoff: 3})
  })
}

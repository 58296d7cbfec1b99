const KEY_HELP = [
  ["1 … 9, 0, ↑ ↓", "Choose a class"], ["C", "Name a new class"],
  ["B, E, F, W", "Brush, eraser, fill, why?"], ["[ ] or , .", "Smaller, larger"],
  ["← → or A D", "Previous, next photograph"], ["N", "Next to label"],
  ["Wheel, + −", "Zoom"], ["Space or right drag", "Pan"], ["R", "Fit the photograph"],
  ["O", "Next overlay"], ["Hold H", "The bare photograph"], ["Ctrl Z, Ctrl Shift Z", "Undo, redo"],
]

function keyName(event) {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph")
  const digit = /^Digit(\d)$/.exec(event.code)?.[1] // also where digits need Shift
  const key = (digit && !"[]+-".includes(event.key) ? digit : event.key).toLowerCase()
  return isCommand ? `ctrl ${event.shiftKey ? "shift " : ""}${key}` : key
}

// `pressed` has what each key does. One in `held` is told when it goes down, and when it comes up.
// In a notebook the keys are ours only after a click in `root`, and then JupyterLab never sees them.
function followKeys(root, pressed, held, signal) {
  const options = {capture: true, signal}, down = new Set()
  let isEngaged = false
  const release = (key) => down.delete(key) && held[key](false)

  addEventListener("pointerdown", (event) => { isEngaged = event.composedPath().includes(root) }, options)
  addEventListener("keydown", (event) => {
    const path = event.composedPath(), [target] = path, key = keyName(event)
    const isOurs = isEngaged || path.includes(root) || !document.querySelector(".jp-Notebook")
    const isTyping = target.isContentEditable || target.matches?.("select, textarea, input:not([type=checkbox], [type=range])")
    const isTargets = key === " " ? target.matches?.("button, input, summary") && !root.matches(":hover")
      : key.startsWith("arrow") && (event.altKey || target.type === "range")
    const isShown = root.clientWidth > 0 && !root.classList.contains("lost")
    if (!isOurs || isTyping || isTargets || !isShown || !Object.hasOwn({...pressed, ...held}, key)) return
    event.preventDefault()
    event.stopImmediatePropagation()
    if (key in pressed) return pressed[key]()
    down.add(key)
    held[key](true)
  }, options)
  addEventListener("keyup", (event) => {
    const key = event.key.toLowerCase()
    if (down.has(key)) event.preventDefault() // Space would click the button that has the focus
    release(key)
  }, options)
  addEventListener("blur", () => [...down].forEach(release), {signal})
}

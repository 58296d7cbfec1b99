// `make("button.quiet", {onclick}, "Fit")`. Strings become text, never markup.
function make(kind, properties = {}, ...children) {
  const [name, ...classes] = kind.split(".")
  const element = Object.assign(document.createElement(name), properties)
  element.classList.add(...classes)
  element.append(...children.filter((each) => each || each === 0))
  return element
}

function save(name, base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))
  const href = URL.createObjectURL(new Blob([bytes]))
  Object.assign(document.createElement("a"), {href, download: name}).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

// JupyterLab can't see into a shadow root, and would take a control's keys for its own shortcuts.
function keepFromNotebook(event) {
  if (!event.ctrlKey && !event.metaKey || event.target.matches("input")) event.stopPropagation()
}

function tell(element, name, detail) {
  element.dispatchEvent(new CustomEvent(`workbench-${name}`, {detail, bubbles: true, composed: true}))
}

// Say what an element shows, once the browser has painted it.
function announce(element, facts) {
  requestAnimationFrame(() => setTimeout(() => {
    for (const name of Object.keys(element.dataset)) delete element.dataset[name]
    Object.assign(element.dataset, facts)
    tell(element, "painted", facts)
  }))
}

// In a notebook, Panel sends Python's updates back to it, where an old one would undo a newer one.
function silenceEchoes(document) {
  if (!document || document.silenced) return
  const trigger = document._trigger_on_change.bind(document)
  const isEcho = (event) => event.kind === "ModelChanged" && !event.sync
  document._trigger_on_change = (event) => (event.events ?? [event]).every(isEcho) || trigger(event)
  document.silenced = true
}

// Sends the visitor's actions. Python returns each one's receipt after the updates that it caused,
// and until the last is back, those updates may be older than what the visitor did.
function messenger(model, element, whenAnswered = () => {}) {
  const sender = Math.random()
  let sent = 0
  silenceEchoes(model.document)
  model.on("msg:custom", ({receipt}) => {
    if (receipt?.[0] !== sender) return
    tell(element, "answered")
    if (receipt[1] < sent) return
    element.ariaBusy = null
    whenAnswered()
  })
  if (model.reports_rendering) setTimeout(() => model.send_msg("rendered"))
  return (message) => {
    element.ariaBusy = "true"
    tell(element, "acted")
    model.send_msg({...message, receipt: [sender, ++sent]})
  }
}

// Make `shown` match `wanted`, keeping the nodes that are already right.
function patchChildren(shown, wanted, isVisitors) {
  const targets = [...wanted.childNodes]
  targets.forEach((target, place) => {
    const node = shown.childNodes[place]
    if (!node) shown.append(target)
    else if (node.nodeName !== target.nodeName || node.name !== target.name) node.replaceWith(target)
    else if (node.nodeType === Node.ELEMENT_NODE) patchElement(node, target, isVisitors)
    else if (node.data !== target.data) node.data = target.data
  })
  while (shown.childNodes.length > targets.length) shown.lastChild.remove()
}

function patchElement(node, target, isVisitors) {
  const {value, checked} = isVisitors(node) ? node : target
  for (const name of node.getAttributeNames()) {
    // Whether a fold is open is the visitor's business.
    if (!target.hasAttribute(name) && name !== "open") node.removeAttribute(name)
  }
  for (const {name, value} of target.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value)
  }
  patchChildren(node, target, isVisitors)
  if (node.matches("[type=checkbox]")) node.checked = checked
  else if (node.matches("input, select") && node.value !== value) node.value = value
}

function valueOf(field) {
  if (field.matches("select")) return JSON.parse(field.value)
  return field.type === "checkbox" ? field.checked : field.value
}

// A class's server may have no TLS, and then the page has no `navigator.clipboard`.
function copy(text) {
  const box = Object.assign(document.createElement("textarea"), {value: text, style: "position:fixed"})
  document.body.append(box)
  box.select()
  document.execCommand("copy")
  box.remove()
}

export function render({model, view}) {
  const root = make("div.pane")
  enlargeable(view)
  // A field keeps what the visitor put in until Python has answered, and then shows Python's value.
  const unanswered = new Set()
  let typing = null, wantsFiles = false // a notebook may show this pane twice
  const show = () => {
    const template = document.createElement("template")
    template.innerHTML = model.content.html
    patchChildren(root, template.content, (node) => node === typing || unanswered.has(node))
    announce(root, model.content.facts)
  }
  const post = messenger(model, root, () => {
    unanswered.clear()
    show()
  })
  const send = (action, ...values) => post({action, values, facts: model.content.facts})
  const submit = (field, action, ...values) => {
    typing = null
    unanswered.add(field)
    if (action) send(action, ...values)
  }

  root.addEventListener("click", ({target}) => {
    const source = target.closest("[data-click]")
    if (target.closest("[data-copy]")) copy(root.querySelector("pre").textContent)
    wantsFiles ||= source?.dataset.click === "download"
    if (source) send(source.dataset.click, JSON.parse(source.dataset.value ?? "null"))
  })
  root.addEventListener("input", ({target}) => {
    typing = target
    // A slider is followed while it moves, as fast as Python answers.
    if (target.type === "range" && !root.ariaBusy) send(target.dataset.change, target.value)
  })
  root.addEventListener("focusout", () => { typing = null })
  root.addEventListener("change", ({target}) => {
    submit(target, target.dataset.change, ...(target.name ? [target.name] : []), valueOf(target))
  })
  root.addEventListener("keydown", (event) => {
    const {target} = event
    if (event.key === "Enter" && target.dataset.enter) submit(target, target.dataset.enter, target.value)
    if (["Enter", " "].includes(event.key) && target.matches("[data-click]:not(button)")) {
      event.preventDefault()
      target.click()
    }
    keepFromNotebook(event)
  })
  model.on("content", show)
  model.on("msg:custom", ({file, content}) => file && wantsFiles && save(file, content))
  show()
  return root
}

// Make `shown` match `wanted`, keeping the nodes that are already right.
function patchChildren(shown, wanted) {
  const targets = [...wanted.childNodes]
  targets.forEach((target, place) => {
    const node = shown.childNodes[place]
    if (!node) shown.append(target)
    else if (node.nodeName !== target.nodeName) node.replaceWith(target)
    else if (node.nodeType === Node.ELEMENT_NODE) patchElement(node, target)
    else if (node.data !== target.data) node.data = target.data
  })
  while (shown.childNodes.length > targets.length) shown.lastChild.remove()
}

function patchElement(node, target) {
  const {value, checked} = target
  const beingTyped = node.matches("input:focus") && node.defaultValue === target.defaultValue
  for (const name of node.getAttributeNames()) {
    // Whether a fold is open is the visitor's business.
    if (!target.hasAttribute(name) && name !== "open") node.removeAttribute(name)
  }
  for (const {name, value} of target.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value)
  }
  patchChildren(node, target)
  if (node.matches("[type=checkbox]")) node.checked = checked
  else if (node.matches("input, select") && !beingTyped && node.value !== value) node.value = value
}

function valueOf(field) {
  if (field.matches("select")) return JSON.parse(field.value)
  return field.type === "checkbox" ? field.checked : field.value
}

export function render({model}) {
  const root = document.createElement("div")
  root.className = "pane"
  const show = () => {
    const template = document.createElement("template")
    template.innerHTML = model.content.html
    patchChildren(root, template.content)
    announce(root, model.content.facts)
  }
  const send = (action, ...values) => model.send_msg({action, values})

  root.addEventListener("click", ({target}) => {
    const source = target.closest("[data-click]")
    if (source) send(source.dataset.click, JSON.parse(source.dataset.value ?? "null"))
  })
  root.addEventListener("change", ({target}) => {
    const names = target.name ? [target.name] : []
    if (target.dataset.change) send(target.dataset.change, ...names, valueOf(target))
  })
  root.addEventListener("keydown", (event) => {
    const {target} = event
    if (event.key === "Enter" && target.dataset.enter) send(target.dataset.enter, target.value)
    // JupyterLab can't see into a shadow root, and would take typing for its shortcuts.
    if (target.matches("input, select")) event.stopPropagation()
  })
  model.on("content", show)
  show()
  reportRendering(model)
  return root
}

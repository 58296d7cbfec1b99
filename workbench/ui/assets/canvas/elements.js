// A row of buttons for value → [label, tooltip], of which `choose` presses one.
function switcher(choices, onChoose) {
  const buttons = Object.entries(choices).map(([value, [label, title]]) =>
    make("button", {value, title, onclick: () => onChoose(value)}, label))
  const element = make("div.segmented", {role: "group"}, ...buttons)
  element.choose = (value) => buttons.forEach((each) => { each.ariaPressed = each.value === value })
  return element
}

function slider(ariaLabel, title, min, max, onInput) {
  const element = make("input", {type: "range", ariaLabel, title, min, max})
  element.oninput = () => onInput(element.valueAsNumber)
  element.onpointerup = () => element.blur() // or it would keep the arrow keys
  return element
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most)

// Calls `use` with the decoded pictures of the latest call only.
function decoder(use) {
  let latest = 0
  const decode = async (uri) => { // from a blob, since that doesn't hold up the pointer
    const text = atob(uri.slice(uri.indexOf(",") + 1))
    return createImageBitmap(new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]))
  }
  return async (about, ...uris) => {
    const turn = ++latest
    const pictures = await Promise.all(uris.map((uri) => uri ? decode(uri).catch(() => null) : null))
    if (turn === latest) use(about, ...pictures)
  }
}

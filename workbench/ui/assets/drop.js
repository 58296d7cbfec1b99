const PIECE = 3 * 2 ** 20 // bytes: in Base64, well within the server's limit on a message

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "")
    reader.onerror = reject
    reader.readAsDataURL(blob)
  })
}

export function render({model}) {
  const zone = document.createElement("label")
  const input = document.createElement("input")
  Object.assign(input, {type: "file", accept: model.accept, multiple: model.multiple})
  const words = document.createElement("span")
  zone.className = "drop"
  zone.append(input, words)
  const rest = () => { words.textContent = model.prompt }
  const post = messenger(model, zone)
  let file = null, waiting = []

  // The server asks for each piece, so it can refuse a file before any of it is sent.
  const offer = (files, follows = false) => {
    [file, ...waiting] = files
    if (file) post({name: file.name, size: file.size, left: waiting.length, follows})
  }
  model.on("msg:custom", async ({from, next}) => {
    if (from === undefined) return
    if (from === null) return next ? offer(waiting, true) : rest()
    words.textContent = `Sending ${file.name}: ${Math.round(100 * from / file.size)}%`
    const piece = await base64(file.slice(from, from + PIECE)).catch(() => "")
    model.send_msg({from, piece})
  })
  input.addEventListener("change", () => {
    offer(input.files)
    input.value = ""
  })
  for (const name of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(name, (event) => {
      event.preventDefault()
      zone.classList.toggle("over", name === "dragover")
      if (name === "drop") offer(event.dataTransfer.files)
    })
  }
  rest()
  return zone
}

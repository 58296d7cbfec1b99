const PATIENCE_MS = 6000
const RETRY_MS = 1500
const WORDS = {
  lost: "The server has gone away. This page reopens the same run as soon as it is back.",
  server: "The server is not answering. What you see may be out of date.",
  calling: "Waiting for the kernel. If no cell is running, run this one again.",
  kernel: "The kernel is not answering. If no cell is running, run this one again.",
}

// Each of the visitor's changes is an entry in the history. What follows from one replaces it.
function keepAddress(model, root, frame) {
  let acted = false
  const write = () => {
    if (root.ariaBusy) return
    const isNew = Boolean(model.address) && model.address !== location.search
    const address = isNew ? model.address + location.hash : location.href
    history[isNew && acted ? "pushState" : "replaceState"]({page: model.page}, "", address)
    acted &&= !isNew
  }
  const post = messenger(model, root, write)
  frame.addEventListener("workbench-acted", () => { acted = true })
  addEventListener("popstate", () => {
    post({action: "address", value: location.search})
    acted = false
  })
  if (history.state?.page) post({action: "page", value: history.state.page})
  acted = false
  model.on("address", write)
  model.on("page", write)
  write()
}

// Bokeh's own reconnection would reopen the address that the page was first loaded with.
function reloadWhenBack() {
  setTimeout(async () => {
    const options = {method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS)}
    const answer = await fetch("static/js/bokeh.min.js", options).catch(() => null)
    if (answer && answer.status < 500) location.reload()
    else reloadWhenBack()
  }, RETRY_MS)
}

// A call can be lost while the comm opens. Only once one is answered is the content asked for.
function callKernel(model, root, say) {
  let heard = false
  const post = messenger(model, root)
  const call = (delay) => {
    if (heard) return
    post({action: "call"})
    setTimeout(call, delay, Math.min(2 * delay, 30_000))
  }
  root.addEventListener("workbench-answered", () => {
    heard = true
    post({action: "mount"})
  }, {once: true})
  say("calling")
  call(500)
}

export function render({model, view}) {
  const root = document.createElement("div"), notice = document.createElement("p")
  const frame = view.parent.el
  root.className = "pane connection"
  notice.role = "status"
  root.append(notice)
  let timer = null
  const say = (status) => {
    if (root.dataset.status === "lost") return
    notice.textContent = WORDS[status] ?? ""
    root.dataset.status = status
  }
  frame.addEventListener("workbench-acted", () => {
    timer ??= setTimeout(say, PATIENCE_MS, model.served ? "server" : "kernel")
  })
  frame.addEventListener("workbench-answered", () => {
    clearTimeout(timer)
    timer = null
    say("live")
  })
  say("live")
  if (model.served) {
    view.model.document.on_event("connection_lost", () => {
      for (const sibling of view.parent.child_views) sibling.el.inert = sibling !== view
      say("lost")
      reloadWhenBack()
    })
  }
  // Events reach the frame only once this is in it.
  requestAnimationFrame(() => model.served ? keepAddress(model, root, frame) : callKernel(model, root, say))
  return root
}

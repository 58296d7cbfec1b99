const LOOK_MS = 2000
const LEAST_RADIUS = 0.75 // reaches a pixel's centre from anywhere
const BRUSH_SIZES = [2, 3, 4, 6, 8, 11, 14, 18, 24, 32, 44, 60, 80, 110] // across, on the screen
const REGION_SIZES = ["small", "medium", "large", "huge"]
const TOOLS = {
  brush: ["Brush", "Paint the chosen class (B)"],
  eraser: ["Eraser", "Take paint away (E, or the pen's other end)"],
  fill: ["Fill", "Click to paint a whole region (F)"],
  why: ["Why?", "Click to see why a pixel gets its label (W)"],
}
const OVERLAYS = {
  prediction: ["Prediction", "What the model makes of this photograph (O)"],
  uncertainty: ["Uncertainty", "Bright where a stroke would help most (O)"],
  none: ["None", "Only the labels (O)"],
}

// A tab undoes its own edits, also after a reload. A copy of a tab is another.
function nameOfTab() {
  const fresh = String(Math.random()), key = "workbench-tab"
  try {
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload"
    window.workbenchTab ??= (isReload && sessionStorage.getItem(key)) || fresh
    sessionStorage.setItem(key, window.workbenchTab)
  } catch {} // the browser may keep nothing for this page
  return window.workbenchTab ?? fresh
}

export function render({model, view}) {
  enlargeable(view, false) // painting needs room, and no larger type
  const {names, isDense} = model.album
  const root = make("div.pane.editor", {tabIndex: -1}), ended = new AbortController(), {signal} = ended
  const without = (choices, name) => Object.fromEntries(Object.entries(choices).filter(([key]) => !isDense || key !== name))
  const tools = without(TOOLS, "why"), overlays = without(OVERLAYS, "uncertainty")
  const chosen = {tool: "brush", brush: 6, region: 1, overlay: "prediction", opacity: 45}
  let stored = {done: {}, painted: []}, pictures = {}, inHand = null, nextPhoto = null, framed = null

  const post = messenger(model, root), focus = () => root.focus({preventScroll: true})
  const outbox = new Outbox(post, showEdits), send = (edit) => outbox.send(edit)
  const stage = new Stage(isDense)
  const classes = new ClassList(send, () => choose({tool: chosen.tool === "fill" ? "fill" : "brush"}), focus)
  const strip = new Strip(names, open, (photos) => model.send_msg({action: "thumbnails", photos}))

  const button = (kind, label, title, onclick, more) => make(kind, {title, onclick, ...more}, label)
  const toolSwitch = switcher(tools, (tool) => choose({tool}))
  const overlaySwitch = switcher(overlays, (overlay) => choose({overlay}))
  const size = slider("Size", "Size ([ and ])", 0, 1, resize), sizeWords = make("span.caption.size")
  const opacity = slider("Opacity", "Opacity", 5, 100, (opacity) => choose({opacity}))
  const undo = button("button", "Undo", "Ctrl Z", () => send({kind: "undo"}))
  const redo = button("button", "Redo", "Ctrl Shift Z", () => send({kind: "redo"}))
  const saved = make("span.saved.clipped", {role: "status"}), name = make("span.name.clipped")
  const hint = make("p.hint", {role: "status"}), prediction = make("span")
  const help = make("dl.keys", {hidden: true}, ...KEY_HELP.flatMap(([keys, what]) => [make("dt", {}, keys), make("dd", {}, what)]))
  const filter = button("button.toggle", "", "List only these", () => {
    strip.filter(!strip.onlyPainted)
    filter.ariaPressed = strip.onlyPainted
  })
  const turn = (step) => open(strip.neighbour(step))
  const suggest = () => isDense || send({kind: "open", photo: null})
  const next = button("button.chip", "Next to label", "An unpainted photograph (N)", suggest)
  stage.element.append(hint, help, prediction)
  root.append(
    make("div.line", {}, toolSwitch, size, sizeWords, undo, redo, saved,
      button("button.quiet", "Keys", "Show the keys", () => { help.hidden = !help.hidden })),
    classes.element,
    stage.element,
    make("div.line", {},
      button("button.quiet", "‹", "Previous photograph (←)", () => turn(-1), {ariaLabel: "Previous photograph"}),
      button("button.quiet", "›", "Next photograph (→)", () => turn(1), {ariaLabel: "Next photograph"}),
      name, overlaySwitch, opacity, button("button", "Fit", "Show the whole photograph (R)", () => stage.fit())),
    make("div.line.album", {}, strip.element,
      make("div.stack", {}, !isDense && next, filter)),
  )

  function choose(changes) {
    const {tool, brush, region, overlay} = Object.assign(chosen, changes), fills = tool === "fill"
    toolSwitch.choose(tool)
    overlaySwitch.choose(overlay)
    size.max = (fills ? REGION_SIZES : BRUSH_SIZES).length - 1
    Object.assign(size, {value: fills ? region : brush, disabled: tool === "why"})
    sizeWords.textContent = fills ? REGION_SIZES[region] : `${BRUSH_SIZES[brush]} px`
    opacity.value = chosen.opacity
    root.style.setProperty("--opacity", chosen.opacity / 100)
    root.style.setProperty("--brush", `${BRUSH_SIZES[brush]}px`)
    root.style.setProperty("--class", tool === "eraser" ? "transparent" : classes.chosen?.colour ?? "transparent")
    stage.element.className = `stage ${tool}${isDense ? " dense" : ""}`
    if (stage.overlay?.picture === pictures[overlay] && stage.overlay?.photo === pictures.photo) return
    stage.overlay = {photo: pictures.photo, picture: pictures[overlay]}
    stage.redraw("overlay")
  }

  function resize(place) {
    choose({[chosen.tool === "fill" ? "region" : "brush"]: clamp(place, 0, Number(size.max))})
  }

  function open(photo) {
    if (photo === undefined) return
    strip.turnTo(photo)
    send({kind: "open", photo})
  }

  function showEdits() {
    const {unsaved} = outbox, count = `${unsaved.length} edit${unsaved.length === 1 ? "" : "s"}`
    const isCutOff = root.classList.contains("lost") || outbox.isLate
    const [status, words] = unsaved.length && isCutOff ? ["unsaved", `${count} not saved`]
      : unsaved.length ? ["saving", "Saving…"]
      : stored.failure ? ["unsaved", "Last edit not saved"]
      : ["saved", stored.isOnDisk ? "✓ Saved" : ""]
    saved.textContent = words
    saved.dataset.status = status
    undo.disabled = !stored.canUndo && !unsaved.length
    redo.disabled = !stored.canRedo
    Object.assign(stage, {strokes: unsaved.filter(({kind}) => kind === "stroke"), inHand})
    stage.redraw("labels", "hand")
  }

  function showHint() {
    const failure = stored.failure || stage.photo?.failure
    hint.textContent = failure || (classes.chosen ? model.hint : "Name your first class above, and paint it.")
    hint.classList.toggle("bad", Boolean(failure))
  }

  function showPhoto(photo) {
    nextPhoto = inHand ? photo : null // a stroke ends on the photograph on which it began
    if (inHand) return
    stage.show(photo)
    name.textContent = name.title = `${photo.index + 1} of ${names.length.toLocaleString("en")} · ${names[photo.index]}`
    showMarks()
    showHint()
    announceLabels()
  }

  function showMarks() {
    const marks = stage.marks = model.marks
    if (marks.box && marks.photo === stage.photo?.index && marks.turn !== framed) {
      framed = marks.turn
      stage.closeIn(marks.box)
    }
    stage.redraw("labels")
  }

  function announceLabels() {
    if (stored.photo !== stage.photo?.index || stored.photo === undefined) return
    announce(stage.element, {view: "canvas", photo: names[stored.photo], revision: stored.revision})
  }

  const hand = {
    pans: false,
    begin(place, erases) {
      const tool = erases ? "eraser" : chosen.tool, photo = stage.photo.index, [x, y] = place
      focus()
      help.hidden = true
      if (!stage.photo.picture) return
      if (tool === "why") return void (stage.holds(place) && post({action: "why", photo, x, y}))
      if (tool !== "eraser" && !classes.chosen) return classes.field.focus()
      if (tool === "fill") {
        return void (stage.holds(place) && send({kind: "fill", photo, x, y, level: chosen.region, ...classes.stamp}))
      }
      const radius = Math.max(BRUSH_SIZES[chosen.brush] / 2 / stage.scale, LEAST_RADIUS)
      const paint = tool === "eraser" ? {label: null} : {colour: classes.chosen.colour, ...classes.stamp}
      inHand = {kind: "stroke", photo, points: [place], radius, ...paint}
      model.send_msg({action: "begin"})
      showEdits()
      return inHand
    },
    moved: () => stage.redraw(inHand.colour ? "hand" : "labels"),
    end(stroke) {
      inHand = null
      if (stroke) send(stroke)
      else showEdits()
      if (nextPhoto) showPhoto(nextPhoto)
    },
  }
  followPointers(stage, hand)

  const sizeBy = (step) => () => resize(size.valueAsNumber + step)
  const overlayNames = Object.keys(overlays)
  followKeys(root, {
    ...Object.fromEntries([..."1234567890"].map((key, place) => [key, () => classes.choose(place)])),
    ...Object.fromEntries(Object.keys(tools).map((tool) => [tool[0], () => choose({tool})])),
    arrowup: () => classes.step(-1), arrowdown: () => classes.step(1), c: () => classes.field.focus(),
    "[": sizeBy(-1), ",": sizeBy(-1), "]": sizeBy(1), ".": sizeBy(1),
    arrowleft: () => turn(-1), a: () => turn(-1), arrowright: () => turn(1), d: () => turn(1), n: suggest,
    "+": () => stage.zoom(1.4), "=": () => stage.zoom(1.4), "-": () => stage.zoom(1 / 1.4), r: () => stage.fit(),
    o: () => choose({overlay: overlayNames[(overlayNames.indexOf(chosen.overlay) + 1) % overlayNames.length]}),
    "ctrl z": undo.onclick, "ctrl shift z": redo.onclick, "ctrl y": redo.onclick,
  }, {
    " ": (isDown) => root.classList.toggle("pans", hand.pans = isDown),
    h: (isDown) => root.classList.toggle("bare", isDown),
  }, signal)

  const decodePhoto = decoder((photo, picture) => showPhoto({...photo, picture}))
  // A stroke is drawn from its points until the picture that holds it is ready.
  const decodeStored = decoder((about, picture) => {
    stored = about
    stage.labels = {photo: about.photo, picture}
    classes.show(about.classes)
    strip.mark(about.painted)
    filter.textContent = `${about.painted.length.toLocaleString("en")} ${isDense ? "edited" : "painted"}`
    next.disabled = about.painted.length === names.length
    next.textContent = next.disabled ? "All are painted" : "Next to label"
    outbox.confirm(about.done)
    const isTurning = outbox.waiting.some(({edit}) => edit.kind === "open")
    if (!isTurning && strip.current !== about.photo) strip.turnTo(about.photo)
    choose({})
    showHint()
    announceLabels()
  })
  const decodeOverlay = decoder(({photo, facts}, labels, uncertainty) => {
    pictures = {photo, prediction: labels, uncertainty}
    choose({})
    announce(prediction, labels ? {view: "overlay", photo: names[photo], ...facts} : {})
  })
  const listeners = {
    photo: () => model.photo.width && decodePhoto(model.photo, model.photo.uri),
    stored: () => model.stored.classes && decodeStored(model.stored, model.stored.uri),
    overlay: () => decodeOverlay(model.overlay, model.overlay.prediction, model.overlay.uncertainty),
    marks: showMarks,
    hint: showHint,
  }
  for (const [parameter, listener] of Object.entries(listeners)) {
    model.on(parameter, listener)
    listener()
  }

  // Other tabs' edits are asked for, one question at a time, since a kernel may be busy for long.
  let isLooking = false
  const looker = Math.random(), looking = setInterval(() => {
    if (isLooking || document.hidden || !root.clientWidth) return
    isLooking = true
    model.send_msg({action: "look", receipt: [looker, 0]})
  }, LOOK_MS)
  model.on("msg:custom", ({receipt, thumbnail, uri}) => {
    if (receipt) isLooking = false
    if (thumbnail !== undefined) strip.receive(thumbnail, uri)
  })
  model.document?.on_event("connection_lost", () => {
    root.classList.add("lost")
    showEdits()
  })
  addEventListener("beforeunload", (event) => outbox.unsaved.length && event.preventDefault(), {signal})
  model.on("remove", () => {
    clearInterval(looking)
    outbox.confirm({[outbox.sender]: Infinity})
    ended.abort()
  })
  setTimeout(() => model.send_msg({action: "sign", name: nameOfTab()}))
  choose({})
  showEdits()
  return root
}

const MOST_ZOOM = 48 // screen pixels for one of the photograph's
const FIT_MARGIN = 6
const LAYERS = ["photo", "overlay", "labels", "hand"]

// The photograph, the overlay, the labels and the stroke in hand, as canvases under one zoom and pan.
// A place in the photograph is in its upright pixels, from its top left corner.
class Stage {
  photo = null // {index, width, height, picture}
  overlay = null
  labels = null
  strokes = [] // those that `labels` doesn't hold yet
  inHand = null
  marks = {}
  scale = 1
  left = 0
  top = 0
  #isFitted = true
  #stale = new Set()

  constructor(isDense) {
    this.isDense = isDense
    this.layers = Object.fromEntries(
      LAYERS.map((name) => [name, make(`canvas.${name}`)]))
    this.box = make("div.doubted", {hidden: true})
    this.pixel = make("div.ring", {hidden: true})
    this.element = make("div.stage", {}, ...Object.values(this.layers), this.box, this.pixel)
    new ResizeObserver(() => this.#isFitted ? this.fit() : this.#move()).observe(this.element)
  }

  show(photo) {
    this.photo = photo
    this.fit()
  }

  placeOf({clientX, clientY}) {
    const {left, top} = this.element.getBoundingClientRect()
    return [(clientX - left - this.left) / this.scale, (clientY - top - this.top) / this.scale]
  }

  holds([x, y]) {
    return x >= 0 && y >= 0 && x < this.photo.width && y < this.photo.height
  }

  fit() {
    if (this.photo) this.#frame([0, 0, this.photo.width, this.photo.height])
    this.#isFitted = true
  }

  // With as much again around it, since a region is judged by its surroundings.
  closeIn([x, y, width, height]) {
    const {width: across, height: down} = this.photo, room = Math.max(width, height, across / 6) / 2
    const [left, top] = [Math.max(x - room, 0), Math.max(y - room, 0)]
    const [right, bottom] = [Math.min(x + width + room, across), Math.min(y + height + room, down)]
    this.#frame([left, top, right - left, bottom - top])
  }

  zoom(factor, event) {
    if (!this.photo) return
    const {clientWidth, clientHeight} = this.element, {width, height} = this.photo
    const middle = [(clientWidth / 2 - this.left) / this.scale, (clientHeight / 2 - this.top) / this.scale]
    const [x, y] = event ? this.placeOf(event) : middle
    const fitted = Math.min(clientWidth / width, clientHeight / height)
    const scale = clamp(this.scale * factor, fitted / 2, Math.max(MOST_ZOOM, 2 * fitted))
    const growth = scale - this.scale
    this.scale = scale
    this.pan(-x * growth, -y * growth)
  }

  pan(across, down) {
    this.left += across
    this.top += down
    this.#move()
  }

  redraw(...names) {
    if (this.#stale.size === 0) requestAnimationFrame(() => this.#draw())
    for (const name of names) this.#stale.add(name)
  }

  #frame([x, y, width, height]) {
    const {clientWidth, clientHeight} = this.element
    if (!clientWidth || !clientHeight) return // on a hidden page
    const room = [clientWidth, clientHeight].map((side) => Math.max(side - 2 * FIT_MARGIN, 1))
    this.scale = Math.min(room[0] / width, room[1] / height)
    this.left = clientWidth / 2 - (x + width / 2) * this.scale
    this.top = clientHeight / 2 - (y + height / 2) * this.scale
    this.#move()
  }

  // A part of the photograph always stays in view.
  #move() {
    const {clientWidth, clientHeight} = this.element, kept = 40
    if (!this.photo || !clientWidth) return
    this.left = clamp(this.left, kept - this.photo.width * this.scale, clientWidth - kept)
    this.top = clamp(this.top, kept - this.photo.height * this.scale, clientHeight - kept)
    this.#isFitted = false
    this.redraw(...LAYERS)
  }

  #draw() {
    const stale = this.#stale
    this.#stale = new Set()
    if (!this.photo || !this.element.clientWidth) return
    if (stale.has("photo")) this.#stretch(this.#cleared("photo"), this.photo.picture, this.scale < 4)
    if (stale.has("overlay")) this.#drawOverlay()
    if (stale.has("labels") || (this.isDense && stale.has("overlay"))) this.#drawLabels()
    if (stale.has("hand")) this.#trace(this.#cleared("hand"), this.inHand?.colour ? [this.inHand] : [])
    this.#placeMarks()
  }

  #cleared(name) {
    const canvas = this.layers[name], context = canvas.getContext("2d")
    const {width, height} = this.element.getBoundingClientRect()
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio))
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down]
    context.resetTransform()
    context.globalCompositeOperation = "source-over"
    context.clearRect(0, 0, across, down)
    context.scale(across / width, down / height)
    context.transform(this.scale, 0, 0, this.scale, this.left, this.top)
    return context
  }

  #stretch(context, picture, isSmooth) {
    context.imageSmoothingEnabled = isSmooth
    if (picture) context.drawImage(picture, 0, 0, this.photo.width, this.photo.height)
  }

  #own(layer) {
    return layer?.photo === this.photo.index ? layer : null
  }

  #drawOverlay() {
    const context = this.#cleared("overlay")
    this.#stretch(context, this.#own(this.overlay)?.picture, true)
    if (!this.isDense) return
    // Stripes over full labels vanish where the two agree.
    context.resetTransform()
    context.globalCompositeOperation = "destination-in"
    context.beginPath()
    const {width, height} = context.canvas
    for (let x = -height; x < width; x += 14 * devicePixelRatio) {
      context.moveTo(x, height + 4)
      context.lineTo(x + height + 8, -4)
    }
    context.lineWidth = 4 * devicePixelRatio
    context.stroke()
  }

  #drawLabels() {
    const context = this.#cleared("labels")
    this.#stretch(context, this.#own(this.labels)?.picture, false)
    this.#trace(context, [...this.strokes, ...(this.inHand && !this.inHand.colour ? [this.inHand] : [])])
    if (!this.isDense) return
    context.resetTransform()
    context.drawImage(this.layers.overlay, 0, 0)
  }

  // A stroke without a colour erases.
  #trace(context, strokes) {
    context.save()
    context.beginPath()
    context.rect(0, 0, this.photo.width, this.photo.height)
    context.clip()
    for (const {points, radius, colour} of strokes.filter((each) => this.#own(each))) {
      context.globalCompositeOperation = colour ? "source-over" : "destination-out"
      context.strokeStyle = context.fillStyle = colour ?? "black"
      Object.assign(context, {lineWidth: 2 * radius, lineCap: "round", lineJoin: "round"})
      context.beginPath()
      context.arc(...points[0], radius, 0, 2 * Math.PI)
      context.fill()
      context.beginPath()
      for (const point of points) context.lineTo(...point)
      context.stroke()
    }
    context.restore()
  }

  #placeMarks() {
    const {box, pixel} = this.#own(this.marks) ?? {}, px = (length) => `${length}px`
    const corner = ([x, y]) => ({left: px(this.left + x * this.scale), top: px(this.top + y * this.scale)})
    this.box.hidden = !box
    this.pixel.hidden = !pixel
    if (box) Object.assign(this.box.style, corner(box), {width: px(box[2] * this.scale), height: px(box[3] * this.scale)})
    if (pixel) Object.assign(this.pixel.style, corner(pixel))
  }
}

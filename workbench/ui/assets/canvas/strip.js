const TILE_PITCH = 62

// The photographs in a row. Only the tiles in view exist, and only they get thumbnails.
class Strip {
  #thumbnails = new Map()
  #tiles = new Map()
  #painted = new Set()
  #timer = null
  onlyPainted = false
  current = null

  constructor(names, open, askFor) {
    Object.assign(this, {names, open, askFor})
    this.listed = [...names.keys()]
    this.track = make("div")
    this.element = make("div.strip", {onscroll: () => this.#draw()}, this.track)
    this.element.addEventListener("wheel", (event) => {
      event.preventDefault()
      this.element.scrollLeft += (event.deltaX + event.deltaY) * (event.deltaMode ? 30 : 1)
    }, {passive: false})
    new ResizeObserver(() => this.#reveal()).observe(this.element)
  }

  mark(painted) {
    this.#painted = new Set(painted)
    this.#list()
    this.#draw()
  }

  filter(onlyPainted) {
    this.onlyPainted = onlyPainted
    this.turnTo(this.current)
  }

  turnTo(photo) {
    this.current = photo
    this.#list()
    this.#reveal()
  }

  neighbour(step) {
    return this.listed[this.listed.indexOf(this.current) + step]
  }

  receive(photo, uri) {
    this.#thumbnails.set(photo, uri)
    this.#draw(false)
  }

  #list() {
    const isListed = (photo) => !this.onlyPainted || this.#painted.has(photo) || photo === this.current
    this.listed = [...this.names.keys()].filter(isListed)
    this.track.style.width = `${this.listed.length * TILE_PITCH}px`
  }

  #reveal() {
    const {scrollLeft, clientWidth} = this.element, left = this.listed.indexOf(this.current) * TILE_PITCH
    this.element.scrollLeft = clamp(scrollLeft, left + 2 * TILE_PITCH - clientWidth, left - TILE_PITCH)
    this.#draw()
  }

  #draw(asks = true) {
    const {scrollLeft, clientWidth} = this.element, first = Math.floor(scrollLeft / TILE_PITCH)
    const shown = this.listed.slice(first, Math.ceil((scrollLeft + clientWidth) / TILE_PITCH))
    for (const [photo, tile] of this.#tiles) {
      if (!shown.includes(photo) && this.#tiles.delete(photo)) tile.remove()
    }
    shown.forEach((photo, place) => {
      const tile = this.#tiles.get(photo) ?? this.#tile(photo), uri = this.#thumbnails.get(photo)
      tile.style.left = `${(first + place) * TILE_PITCH}px`
      tile.ariaPressed = photo === this.current
      tile.classList.toggle("painted", this.#painted.has(photo))
      if (uri && !tile.firstChild) tile.append(make("img", {src: uri, alt: "", draggable: false}))
    })
    const missing = shown.filter((photo) => !this.#thumbnails.has(photo))
    if (!asks) return
    clearTimeout(this.#timer)
    if (missing.length) this.#timer = setTimeout(this.askFor, 120, missing)
  }

  #tile(photo) {
    const name = this.names[photo]
    const tile = make("button.tile", {title: name, ariaLabel: name, tabIndex: -1, onclick: () => this.open(photo)})
    this.#tiles.set(photo, tile)
    this.track.append(tile)
    return tile
  }
}

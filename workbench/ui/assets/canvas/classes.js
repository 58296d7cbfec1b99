// A chip for each class. The chosen one can be renamed or removed.
class ClassList {
  all = [] // {label, name, colour, count}
  chosen = null
  #asking = null // "Rename" or "Remove"
  #awaited = null // the name of a class that was just added

  constructor(send, onChoose, leaveField) {
    Object.assign(this, {send, onChoose, leaveField})
    this.chips = make("div.chips")
    this.field = this.#field("New class", "", (name) => {
      this.field.value = ""
      this.#awaited = name
      send({kind: "add", name})
    })
    this.field.placeholder = "+ New class"
    this.field.title = "Type a name and press Enter (C)"
    this.tools = ["Rename", "Remove"].map((verb) =>
      make("button.quiet", {title: `${verb} the chosen class`, onclick: () => this.#ask(verb)}, verb))
    this.element = make("div.classes", {}, this.chips, this.field, make("div.tools", {}, ...this.tools))
    this.#draw()
  }

  show(all) {
    const named = (name) => all.find((each) => each.name === name), added = named(this.#awaited)
    const isSame = JSON.stringify(all) === JSON.stringify(this.all), was = this.chosen
    if (added) this.#awaited = null
    const renamed = all.length === this.all.length && all.find(({label}) => label === was?.label)
    this.all = all
    this.chosen = added ?? named(was?.name) ?? (renamed || all[0]) ?? null
    if (this.chosen?.name !== was?.name) this.#asking = null
    else if (isSame || this.#asking) return // what is being typed stays
    this.#draw()
  }

  choose(place) {
    this.chosen = this.all[place] ?? this.chosen
    this.#ask(null)
    this.chips.querySelector(".chosen")?.scrollIntoView({block: "nearest"})
    this.onChoose()
  }

  step(by) {
    this.choose((this.all.indexOf(this.chosen) + by + this.all.length) % this.all.length)
  }

  // What an edit says of its class. Python finds it even if the list has changed meanwhile.
  get stamp() {
    return {label: this.chosen.label, classes: this.all.filter(({label}) => label >= 0).map(({name}) => name)}
  }

  #ask(question) {
    this.#asking = question
    this.#draw()
    this.chips.querySelector("input")?.select()
  }

  #field(ariaLabel, value, onName) {
    const field = make("input", {type: "text", ariaLabel, value, maxLength: 100})
    field.onkeydown = (event) => {
      event.stopPropagation() // JupyterLab can't see that this is a text field
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return
      const name = field.value.trim()
      this.leaveField()
      if (event.key === "Enter" && name) onName(name)
      if (this.#asking) this.#ask(null)
    }
    return field
  }

  #draw() {
    this.chips.replaceChildren(...this.all.map((each, place) => this.#chip(each, place)))
    for (const tool of this.tools) tool.disabled = !(this.chosen?.label >= 0)
  }

  #chip(entry, place) {
    const {name, colour, count} = entry, isChosen = entry === this.chosen
    const chip = make(isChosen ? "span.class.chosen" : "span.class")
    const key = make("kbd", {}, place < 10 ? String((place + 1) % 10) : "")
    chip.style.setProperty("--class", colour)
    if (isChosen && this.#asking === "Rename") {
      const stamp = this.stamp
      chip.append(key, this.#field("Name of the class", name, (typed) => this.send({kind: "rename", name: typed, ...stamp})))
    } else if (isChosen && this.#asking === "Remove") {
      const remove = () => {
        this.send({kind: "remove", ...this.stamp})
        this.#ask(null)
      }
      chip.append(key, make("span.clipped", {}, `Remove ${name} and all its paint?`),
        make("button.quiet.bad", {onclick: remove}, "Yes"), make("button.quiet", {onclick: () => this.#ask(null)}, "No"))
    } else {
      const title = count === null ? name : `${name}: painted in ${count} photograph${count === 1 ? "" : "s"}`
      chip.append(make("button", {title, ariaLabel: name, ariaPressed: isChosen, onclick: () => this.choose(place)},
        key, make("span.clipped", {}, name), count !== null && make("small", {}, `in ${count}`)))
    }
    return chip
  }
}

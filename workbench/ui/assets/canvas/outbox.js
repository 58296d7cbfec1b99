const RESEND_MS = 4000

// Numbers the visitor's edits, and keeps each until Python says that it has dealt with it.
// Python takes them by number, so one that is late or sent twice does no harm.
class Outbox {
  sender = String(Math.random())
  waiting = []
  #count = 0
  #timer = null

  constructor(post, onChange) {
    Object.assign(this, {post, onChange})
  }

  send(edit) {
    const numbered = {action: "edit", sender: this.sender, number: ++this.#count, edit}
    this.waiting.push(numbered)
    this.post(numbered)
    this.#resendLater(RESEND_MS, false)
    this.onChange()
  }

  confirm(done) {
    const before = this.waiting.length
    this.waiting = this.waiting.filter(({number}) => number > (done[this.sender] ?? 0))
    if (this.waiting.length < before) this.#resendLater(RESEND_MS, true)
    this.onChange()
  }

  get unsaved() {
    return this.waiting.map(({edit}) => edit).filter(({kind}) => kind !== "open")
  }

  #resendLater(delay, afresh) {
    if (afresh) this.isLate = false
    else if (this.#timer) return
    clearTimeout(this.#timer)
    this.#timer = this.waiting.length === 0 ? null : setTimeout(() => {
      this.#timer = null
      this.isLate = true
      this.waiting.forEach(this.post)
      this.#resendLater(2 * delay, false)
      this.onChange()
    }, delay)
  }
}

// What a visitor could not click or read: covered controls, clipped headings and overlapping cards.
() => {
  const under = (root) => [...root.querySelectorAll("*")].flatMap((each) =>
    each.matches(".plot") ? [] : [each, ...(each.shadowRoot ? under(each.shadowRoot) : [])])
  const shown = under(document).filter((each) => each.getRootNode().host && each.checkVisibility())
  const name = (each) => (each.ariaLabel || each.textContent || each.name || each.className).slice(0, 40)
  const faults = []

  function topmost(x, y) {
    let found = document.elementFromPoint(x, y), inner
    while ((inner = found?.shadowRoot?.elementFromPoint(x, y)) && inner !== found) found = inner
    return found
  }

  const controls = "button, select, input:not([type=file]), a, summary, label.drop, textarea, .score"
  for (const control of shown.filter((each) => each.matches(controls))) {
    control.scrollIntoView({block: "center"})
    const {left, top, width, height} = control.getBoundingClientRect()
    for (const [across, down] of [[0.1, 0.5], [0.9, 0.5], [0.5, 0.2], [0.5, 0.8]]) {
      const found = topmost(left + across * width, top + down * height)
      if (!control.contains(found)) faults.push(`covered: ${name(control)}`)
    }
  }

  for (const words of shown.filter((each) => each.matches("h2, h3, .caption, .against"))) {
    const box = words.getBoundingClientRect(), room = words.getRootNode().host.getBoundingClientRect()
    const spills = words.scrollWidth > words.clientWidth + 1 || words.scrollHeight > words.clientHeight + 3
    if (spills || box.right > room.right + 1) faults.push(`clipped: ${name(words)}`)
  }

  const cards = shown.filter((each) => each.shadowRoot && getComputedStyle(each).borderRadius === "10px")
  const boxes = cards.map((each) => each.getBoundingClientRect())
  boxes.forEach((a, place) => {
    const overlaps = (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
    if (boxes.slice(0, place).some(overlaps)) faults.push(`card ${place} overlaps another`)
    if (cards[place].scrollHeight > cards[place].clientHeight + 2) faults.push(`card ${place} spills`)
  })

  const {scrollWidth, scrollHeight} = document.documentElement
  if (scrollWidth > innerWidth || scrollHeight > innerHeight) faults.push("the window scrolls")
  for (const each of shown) each.scrollTop = 0
  return [...new Set(faults)]
}

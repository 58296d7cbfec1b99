// Say what an element shows, once the browser has painted it.
function announce(element, facts) {
  requestAnimationFrame(() => setTimeout(() => {
    for (const name of Object.keys(element.dataset)) delete element.dataset[name]
    Object.assign(element.dataset, facts)
    const options = {detail: facts, bubbles: true, composed: true}
    element.dispatchEvent(new CustomEvent("workbench-painted", options))
  }))
}

function reportRendering(model) {
  if (model.reports_rendering) setTimeout(() => model.send_msg("rendered"))
}

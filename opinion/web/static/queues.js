// Keep the five queues' counts current while their page is in view.

const queues = document.querySelector("[data-queues]");

async function refresh() {
  if (!document.hidden) {
    try {
      const { queues: counts } = await (await fetch(queues.dataset.queues)).json();
      for (const figure of queues.querySelectorAll("[data-state]")) {
        figure.textContent = counts[figure.dataset.state].toLocaleString("en");
      }
      queues.classList.remove("stale");
    } catch {
      queues.classList.add("stale");
    }
  }
  setTimeout(refresh, 2000);
}

setTimeout(refresh, 2000);

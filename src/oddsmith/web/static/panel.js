// One question's answer. A newer question withdraws the older, whose answer is then never shown.
import { darkness, draw, picture } from "./chart.js";
import { download, element } from "./dom.js";

const UNREACHABLE = { error: "Oddsmith is not answering. Is oddsmith serve still running?" };

function post(question, values, signal) {
  const headers = { "Content-Type": "application/json" };
  return fetch(`/api/${question}`, { method: "POST", headers, body: JSON.stringify(values), signal });
}

export class Panel {
  constructor(question, onFault) {
    this.question = question;
    this.onFault = onFault;
    this.status = element("span", { className: "status", role: "status" });
    this.fault = element("pre", { className: "error", role: "alert", hidden: true });
    this.figure = element("figure", { className: "chart" });
    this.report = element("div", { className: "report" });
    this.buttons = ["csv", "png", "svg"].map((format) => {
      const properties = { type: "button", className: "quiet", disabled: true, onclick: () => this.save(format) };
      return element("button", { ...properties, "aria-label": `Download ${format.toUpperCase()}` }, `↓ ${format.toUpperCase()}`);
    });
    const tools = element("div", { className: "tools" }, this.status, ...this.buttons);
    this.node = element("section", { className: "panel", "data-question": question }, tools, this.fault, this.figure, this.report);
    this.redraw = () => this.drawChart();
    this.watcher = new ResizeObserver(() => this.width !== this.figure.clientWidth && this.drawChart());
    this.watcher.observe(this.figure);
    darkness.addEventListener("change", this.redraw);
  }

  // The input has changed, so whatever is on its way is already out of date.
  withdraw() {
    this.request?.abort();
    this.request = null;
  }

  setBusy(isBusy) {
    this.node.setAttribute("aria-busy", isBusy);
    this.status.textContent = isBusy ? "Working…" : "";
  }

  async ask(values) {
    this.withdraw();
    const request = (this.request = new AbortController());
    this.setBusy(true);
    const answer = await post(this.question, values, request.signal).then((reply) => reply.json()).catch(() => UNREACHABLE);
    if (this.request !== request) return;
    this.showFault(answer.error);
    this.onFault(answer.line ?? null);
    this.node.classList.toggle("outdated", Boolean(answer.error));
    this.buttons.forEach((button, at) => (button.disabled = Boolean(answer.error) || (at > 0 && !answer.chart)));
    if (!answer.error) {
      Object.assign(this, { values, spec: answer.chart });
      this.report.innerHTML = answer.html; // the server has escaped all of the user's text
      await this.drawChart();
    }
    if (this.request === request) this.setBusy(false);
  }

  showFault(message) {
    this.fault.hidden = !message;
    this.fault.textContent = message ? message[0].toUpperCase() + message.slice(1) : "";
  }

  async drawChart() {
    const drawing = (this.drawing = element("div"));
    this.width = this.figure.clientWidth;
    const release = this.spec && this.width ? await draw(drawing, this.spec, this.width).catch(console.error) : null;
    if (this.drawing !== drawing) return release?.();
    this.release?.();
    this.release = release;
    this.figure.replaceChildren(...(release ? [drawing] : []));
  }

  async save(format) {
    const name = `oddsmith-${this.question}.${format}`;
    if (format !== "csv") return download(name, await picture(this.spec, format));
    const reply = await post(this.question, { ...this.values, format }).catch(() => null);
    if (reply?.ok) download(name, await reply.blob());
    else this.showFault((reply ? await reply.json() : UNREACHABLE).error);
  }

  close() {
    this.withdraw();
    this.drawing = null;
    this.release?.();
    this.watcher.disconnect();
    darkness.removeEventListener("change", this.redraw);
    this.node.remove();
  }
}

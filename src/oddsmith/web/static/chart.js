// Draws the server's Vega-Lite specifications, to the page's width and in its colours.
const library = import("./vega.js");
export const darkness = matchMedia("(prefers-color-scheme: dark)");

// These settings are what lets Vega run without eval and without inline styles.
const OPTIONS = { ast: true, actions: false, defaultStyle: false, renderer: "svg", tooltip: { disableDefaultStyle: true } };

function fitted(spec, width) {
  const style = getComputedStyle(document.documentElement);
  const [ink, faint, line] = ["--ink", "--faint", "--line"].map((name) => style.getPropertyValue(name).trim());
  const { axis, legend, title, ...rest } = spec.config ?? {};
  const text = JSON.stringify(spec);
  const themed = JSON.parse(darkness.matches ? text.replaceAll('"#0072B2"', '"#3D9FDB"') : text);
  for (const part of [themed, ...(themed.layer ?? [])]) {
    if (width < 520 && part.encoding?.color?.legend?.columns) part.encoding.color.legend.columns = 2;
    if (part.encoding?.x?.axis) part.encoding.x.axis.labelOverlap = "parity";
  }
  return {
    ...themed,
    width,
    height: width < 520 && spec.height === 340 ? 240 : spec.height,
    autosize: { type: "fit-x", contains: "padding" },
    title: { ...themed.title, limit: width - 20, frame: "bounds" },
    background: "transparent",
    config: {
      ...rest,
      font: style.fontFamily,
      text: { color: ink },
      axis: { ...axis, labelColor: faint, titleColor: ink, gridColor: line, domainColor: faint, tickColor: faint },
      legend: { ...legend, labelColor: ink, titleColor: ink, labelLimit: Math.min(300, width / 2 - 40) },
      title: { ...title, color: ink, subtitleColor: faint },
    },
  };
}

// Gives a function that releases the chart.
export async function draw(node, spec, width) {
  await library;
  return (await window.vegaEmbed(node, fitted(spec, width), OPTIONS)).finalize;
}

// The picture that --plot would save, whatever the page's width and colours.
export async function picture(spec, format) {
  await library;
  const { view, finalize } = await window.vegaEmbed(document.createElement("div"), spec, OPTIONS);
  try {
    if (format === "svg") return new Blob([await view.toSVG()], { type: "image/svg+xml" });
    const canvas = await view.toCanvas(2);
    return await new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
  } finally {
    finalize();
  }
}

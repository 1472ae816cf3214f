// The address holds the whole input: #v=1&tab=dice&expressions=2d6. It is a fragment, so it is never sent or logged.
import description from "./tabs.js";

export function defaultsOf(tab) {
  return Object.fromEntries(tab.fields.map((field) => [field.name, field.default]));
}

export function applies(when, values) {
  return Object.entries(when).every(([name, allowed]) => allowed.includes(values[name]));
}

export function readLink() {
  const given = new URLSearchParams(location.hash.slice(1));
  const tab = description.tabs.find((one) => one.name === given.get("tab")) ?? description.tabs[0];
  const values = defaultsOf(tab);
  for (const name of Object.keys(values)) values[name] = given.get(name) ?? values[name];
  const isNewer = Number(given.get("v")) > description.version;
  const isUnknown = given.has("tab") && given.get("tab") !== tab.name;
  return { tab, values, fault: isNewer || isUnknown ? "This link is from a newer Oddsmith, or is damaged." : "" };
}

// Defaults are written out too, so that a link outlives any change to them.
export function writeLink(tab, values, isNewEntry) {
  const shown = tab.fields.filter((field) => applies(field.when, values)).map(({ name }) => [name, values[name]]);
  const hash = `#${new URLSearchParams([["v", description.version], ["tab", tab.name], ...shown])}`;
  try {
    if (hash !== location.hash) history[isNewEntry ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    // Some browsers refuse a very long address, or many in a row. The question is still asked.
  }
}

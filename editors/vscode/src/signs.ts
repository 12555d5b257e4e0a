// Tells from a file's text whether it is written for DataStream or for Azure.

export type Owner = "datastream" | "azure";

const PROSE = /'''[^]*?(?:'{3,}|$)|'(?:\\.|[^'\\\r\n])*'|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const DATASTREAM = /^[ \t]*resource\s+\w+\s*'VirtualMetric\//im;
const AZURE = [
  /^[ \t]*resource\s+\w+\s*'\w+\.[\w.]+\//m,
  /^[ \t]*(?:(?:extension|provider)[ \t]+[\w']|import[ \t]+')/m,
  /^[ \t]*(?:using|module[ \t]+\w+)[ \t]+'(?:(?:br|ts)[:/]|.*\.json')/m,
  /^[ \t]*targetScope\s*=\s*'(?:resourceGroup|subscription|managementGroup)'/m,
  /\b(?:resourceGroup|subscription|managementGroup|resourceId|az\.\w+)\(/,
];
// Both have these, but a DataStream project only below a configuration.
const REUSE =
  /^[ \t]*(?:(?:module|func|extends|test|assert)[ \t]+[\w']|import[ \t]+[{*]|@export\(|using[ \t]+none\b)/m;

/** Comments and multi-line strings may quote anything. */
function code(text: string): string {
  return text.replace(PROSE, (each) => (each[0] === "'" && !each.startsWith("'''") ? each : ""));
}

export function ownerByText(text: string): Owner | undefined {
  const written = code(text);
  if (DATASTREAM.test(written)) return "datastream";
  return AZURE.some((sign) => sign.test(written)) ? "azure" : undefined;
}

/** For a file that neither its text nor a configuration claims. */
export function ownerByReuse(text: string): Owner | undefined {
  return REUSE.test(code(text)) ? "azure" : undefined;
}

/** The path after a parameter file's `using`. */
export function usedTemplate(text: string): string | undefined {
  return /^[ \t]*using\s*'([^'\r\n]+)'/m.exec(code(text))?.[1];
}

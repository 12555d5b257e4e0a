// Tells from a file's text whether it is written for DataStream or for Azure.

export type Owner = "datastream" | "azure";

const PROSE = /'''[^]*?(?:'{3,}|$)|'(?:\\.|[^'\\\r\n])*'|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const DATASTREAM = /^[ \t]*resource\s+\w+\s*'VirtualMetric\//im;
const AZURE = [
  /^[ \t]*resource\s+\w+\s*'\w+\.[\w.]+\//m,
  /^[ \t]*(?:module|func|extension|provider|extends)[ \t]+[\w']/m,
  /^[ \t]*(?:import[ \t]+[{*']|@export\(|using[ \t]+(?:none\b|'(?:br|ts)[:/]|'.*\.json'))/m,
  /^[ \t]*targetScope\s*=\s*'(?:resourceGroup|subscription|managementGroup)'/m,
  /\b(?:resourceGroup|subscription|managementGroup|resourceId|az\.\w+)\(/,
];

/** Comments and multi-line strings may quote anything. */
function code(text: string): string {
  return text.replace(PROSE, (each) => (each[0] === "'" && !each.startsWith("'''") ? each : ""));
}

export function ownerByText(text: string): Owner | undefined {
  const written = code(text);
  if (DATASTREAM.test(written)) return "datastream";
  return AZURE.some((sign) => sign.test(written)) ? "azure" : undefined;
}

/** The path after a parameter file's `using`. */
export function usedTemplate(text: string): string | undefined {
  return /^[ \t]*using\s*'([^'\r\n]+)'/m.exec(code(text))?.[1];
}

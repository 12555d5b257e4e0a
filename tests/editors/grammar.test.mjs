import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { require, ROOT } from "./support.mjs";

const textmate = require("vscode-textmate");
const oniguruma = require("vscode-oniguruma");
await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));

/** VS Code's own YAML grammar, wherever this kind of install keeps it. */
function yamlFolder() {
  const prefix = path.resolve(fs.realpathSync(process.env.CODE_SERVER), "../..");
  return ["share/code-server", "lib/code-server", "."]
    .map((each) => path.join(prefix, each, "lib/vscode/extensions/yaml/syntaxes"))
    .find(fs.existsSync);
}

function filesIn(folder, pattern) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((each) => pattern.test(each));
  return names.map((each) => path.join(folder, each));
}

const grammars = [`${ROOT}/grammar`, yamlFolder()]
  .flatMap((folder) => filesIn(folder, /\.tmLanguage\.json$/))
  .map((file) => textmate.parseRawGrammar(fs.readFileSync(file, "utf8"), file));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => grammars.find((each) => each.scopeName === scope),
});
const template = await registry.loadGrammar("source.bicepvm");

/** The scopes at the character after the text's one `‸`. */
function scopesAt(text, grammar = template) {
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const column = line.indexOf("‸");
    const { tokens, ruleStack } = grammar.tokenizeLine(line.replace("‸", ""), state);
    if (column >= 0) return tokens.find((each) => column < each.endIndex).scopes;
    state = ruleStack;
  }
}

const PIPELINE = "var p = {\n  content: '''\n";

for (const [text, innermost] of [
  ["‸param a int", "storage.type"],
  ["param a ‸int = 1", "support.type"],
  ["param a ‸port[]", "entity.name.type"],
  ["type t = {\n  @minValue(‸1)\n  a: int\n}", "constant.numeric"],
  ["type t = {\n  a: ‸string?\n}", "support.type"],
  ["resource a 'b' ‸existing = {}", "storage.modifier"],
  ["resource a 'b' = {\n  ‸resource c 'd' = {}\n}", "storage.type"],
  ["var a = {\n  ‸type: 1\n}", "variable.other.property.key"],
  ["var a = { b: c ? ‸true : 1 }", "constant.language"],
  ["var a = [‸for b in c: b]", "keyword.control"],
  ["var a = b.?‸for", "variable.other.property"],
  ["@‸secure()", "entity.name.function.decorator"],
  ["var a = 'é😀${‸toUpper(b)}'", "entity.name.function"],
  ["var a = '${{ b: '}' }.‸b}'", "variable.other.property"],
  ["var a = '${b('${c}')} ‸d'", "string.quoted.single"],
  ["var a = '\\${‸b}'", "string.quoted.single"],
  ["var a = '‸\\u{1F600}'", "constant.character.escape"],
  ["var a = '‸\\d'", "invalid.illegal"],
  ["var a = 'http:‸//b'", "string.quoted.single"],
  ["var a = '''\n${‸b}'''", "string.quoted.multi"],
  ["var a = $'''\n${‸b}'''", "variable.other"],
  ["import { a ‸as b } from 'c.bicep'", "keyword.control"],
  ["import * as b from 'c.bicep'\n‸module m 'm.bicep' = {}", "storage.type"],
  ["/* a\n‸var */", "comment.block"],
  ["var a = 'open ${b\n‸var c = 1", "storage.type"],
  ["var a = {\n‸output c int = 1", "storage.type"],
  [`${PIPELINE}‸processors:\n'''`, "entity.name.tag.yaml"],
  [`${PIPELINE}processors:\n  - set:\n      ‸field: a\n'''`, "entity.name.tag.yaml"],
  [`${PIPELINE}a: "open\n'''\n  b: ‸1`, "constant.numeric.bicepvm"],
  [`${PIPELINE}a: |\n  text'''\n  b: ‸1`, "constant.numeric.bicepvm"],
  ["var p = { content: '''a: 1''', b: ‸1 }", "constant.numeric.bicepvm"],
  ["var p = {\n  text: '''\n‸a: 1\n'''", "string.quoted.multi"],
]) {
  test(`${JSON.stringify(text)} is ${innermost}`, () => {
    const scopes = scopesAt(text);
    assert.ok(scopes.at(-1).startsWith(innermost), scopes.join(" "));
  });
}

test("parameter files", async () => {
  const grammar = await registry.loadGrammar("source.bicepvm.params");
  assert.equal(scopesAt("‸using 'main.bicep'", grammar).at(-1), "storage.type.bicepvm");
});

test("nothing stays open at the end of an example", () => {
  const files = ["docs/examples", "tests/estate"].flatMap((each) =>
    filesIn(path.join(ROOT, each), /\.bicep(param)?$/),
  );
  assert.ok(files.length > 0);
  for (const file of files) {
    const scopes = scopesAt(`${fs.readFileSync(file, "utf8")}\n‸// end`);
    assert.deepEqual(scopes, ["source.bicepvm", "comment.line.double-slash.bicepvm"], file);
  }
});

// Splits the site's WebAssembly in two, so that the first load has only what the opening page runs.
//
// The first part keeps all data, and a stub for each function that it lacks. A stub calls through a table, which
// the second part fills when it is instantiated; if the table is still empty, the stub has `shim/parts.ts` load it.
// So any function may go in either part, and the list below changes only what is loaded when.

import { readdir, readFile, writeFile } from "node:fs/promises";
import binaryen from "binaryen";

/** Modules whose functions go in the second part, along with library code that is made for their types. */
const LATER = "classroom leave reshape interpret description mem2reg braun chains llvm bril graph curved export";
const IS_LATER = new RegExp(
  LATER.split(" ")
    .map((name) => `\\D${name.length}${name}`)
    .join("|"),
);
/** In lines of text, which is about expressions. */
const SMALL = 120;
const PUBLIC = "parts";

function read(bytes: Uint8Array): binaryen.Module {
  const module = binaryen.readBinary(bytes);
  const { BulkMemory, BulkMemoryOpt, Multivalue, MutableGlobals, NontrappingFPToInt, ReferenceTypes, SignExt } =
    binaryen.Features;
  module.setFeatures(
    BulkMemory | BulkMemoryOpt | Multivalue | MutableGlobals | NontrappingFPToInt | ReferenceTypes | SignExt,
  );
  return module;
}

function all<T>(count: number, item: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => item(index));
}

function functions(module: binaryen.Module): binaryen.FunctionInfo[] {
  return all(module.getNumFunctions(), (index) => binaryen.getFunctionInfo(module.getFunctionByIndex(index)));
}

/**
 * The compiler merges functions that have the same code, and keeps any one of their names. So a small function, or
 * one from a library, may serve the first part whatever its name says, and it stays if that part can call it.
 */
function chooseLater(module: binaryen.Module): binaryen.FunctionInfo[] {
  const [head = "", ...bodies] = module.emitText().split("\n (func $");
  const mentions = (text: string): string[] => text.match(/(?<=\$)_R\w+/g) ?? [];
  const code = new Map(bodies.map((body) => [body.slice(0, body.search(/\s/)), body]));
  const isSmall = (name: string): boolean => (code.get(name) ?? "").split("\n", SMALL).length < SMALL;
  const isLibrary = (name: string): boolean => !/^phiscope|^layout/.test(name.split(/Cs[0-9a-zA-Z]+_\d+/, 2)[1] ?? "");
  const later = new Set([...code.keys()].filter((name) => IS_LATER.test(name)));
  const staying = [...code.keys()].filter((name) => !later.has(name));
  staying.push(...mentions(head).filter((name) => isSmall(name) && later.delete(name)));
  for (const caller of staying) {
    staying.push(
      ...mentions(code.get(caller) ?? "").filter(
        (name) => later.has(name) && (isSmall(name) || isLibrary(name)) && later.delete(name),
      ),
    );
  }
  return functions(module).filter(({ name }) => later.has(name));
}

function write(module: binaryen.Module): Uint8Array {
  module.runPasses(["remove-unused-module-elements", "strip-producers"]);
  if (!module.validate()) throw new Error("the split has made an invalid module");
  return module.emitBinary();
}

/** Replaces functions with stubs. */
function stub(first: binaryen.Module, later: binaryen.FunctionInfo[]): void {
  first.addTable(PUBLIC, later.length, later.length);
  first.addTableExport(PUBLIC, PUBLIC);
  first.addFunctionImport("load", PUBLIC, "load", binaryen.none, binaryen.none);
  for (const [slot, { name, params, results }] of later.entries()) {
    const isMissing = first.ref.is_null(first.table.get(PUBLIC, first.i32.const(slot), binaryen.funcref));
    const passed = binaryen.expandType(params).map((type, index) => first.local.get(index, type));
    const call = first.call_indirect(PUBLIC, first.i32.const(slot), passed, params, results);
    first.removeFunction(name);
    first.addFunction(
      name,
      params,
      results,
      [],
      first.block(null, [first.if(isMissing, first.call("load", [], binaryen.none)), call], results),
    );
  }
}

/** Leaves the second part only its own functions, and has it import from the first all else that they use. */
function link(first: binaryen.Module, second: binaryen.Module, later: binaryen.FunctionInfo[]): void {
  const names = later.map(({ name }) => name);
  const isLater = new Set(names);
  for (const { name } of all(second.getNumExports(), (index) => binaryen.getExportInfo(second.getExportByIndex(index))))
    second.removeExport(name);
  for (const { name } of all(second.getNumElementSegments(), (index) =>
    binaryen.getElementSegmentInfo(second.getElementSegmentByIndex(index)),
  ))
    second.removeElementSegment(name);
  second.runPasses(["remove-memory-init"]);
  second.addMemoryImport("0", PUBLIC, "memory");
  for (const [index, { name }] of all(second.getNumTables(), (index) =>
    binaryen.getTableInfo(second.getTableByIndex(index)),
  ).entries()) {
    second.addTableImport(name, PUBLIC, `table${index}`);
    first.addTableExport(name, `table${index}`);
  }
  for (const [index, { name, type, mutable }] of all(second.getNumGlobals(), (index) =>
    binaryen.getGlobalInfo(second.getGlobalByIndex(index)),
  ).entries()) {
    second.removeGlobal(name);
    second.addGlobalImport(name, PUBLIC, `global${index}`, type, mutable);
    first.addGlobalExport(name, `global${index}`);
  }
  second.addTable(PUBLIC, later.length, later.length);
  second.addTableImport(PUBLIC, PUBLIC, PUBLIC);
  second.addActiveElementSegment(PUBLIC, PUBLIC, names, second.i32.const(0));
  for (const [index, { name, params, results }] of functions(second)
    .filter(({ name }) => !isLater.has(name))
    .entries()) {
    second.removeFunction(name);
    second.addFunctionImport(name, PUBLIC, index.toString(36), params, results);
  }
  second.runPasses(["remove-unused-module-elements"]);
  for (const { name, base } of functions(second)) if (base) first.addFunctionExport(name, base);
}

const folder = process.env.TRUNK_STAGING_DIR;
const path = `${folder}/${(await readdir(folder ?? "")).find((file) => file.endsWith("_bg.wasm"))}`;
const bytes = await readFile(path);
const [whole, first, second] = [read(bytes), read(bytes), read(bytes)];
const later = chooseLater(whole);
stub(first, later);
link(first, second, later);
await writeFile(path, write(first));
await writeFile(`${path}.rest`, write(second));
await writeFile(`${path}.whole`, write(whole));

#!/usr/bin/env node
// graphql-js's time for two stages, in milliseconds: loading a schema, and parsing and validating a suite's operations.
//
//   node stages.js SCHEMA SUITE_DIR
process.env.NODE_ENV = "production";
const fs = require("fs");
const path = require("path");
const graphql = require("graphql");

const [schemaPath, suite] = process.argv.slice(2);
let start = performance.now();
const schema = graphql.buildSchema(fs.readFileSync(schemaPath, "utf8"), { assumeValidSDL: true });
graphql.validateSchema(schema);
const load = performance.now() - start;

const usable = new graphql.GraphQLSchema({ ...schema.toConfig(), assumeValid: true });
start = performance.now();
for (const file of fs.readdirSync(path.join(suite, "operations"))) {
  const parsed = graphql.parse(fs.readFileSync(path.join(suite, "operations", file), "utf8"));
  for (const document of Object.values(graphql.separateOperations(parsed))) {
    if (graphql.validate(usable, document).length) process.exitCode = 1;
  }
}
console.log(JSON.stringify({ load, operations: performance.now() - start }));

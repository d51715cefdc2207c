#!/usr/bin/env node
// The baseline for `contracts serve`: graphql-js on Node's HTTP server. It validates each document once, and executes
// it over the stubbed body for every request. It logs nothing and keeps no list of requests.
//
//   NODE_PATH=/usr/share/nodejs node server_peer.js SCHEMA BODY     (Debian: node-graphql)
process.env.NODE_ENV = "production";
const fs = require("fs");
const http = require("http");
const graphql = require("graphql");

const [schemaPath, bodyPath] = process.argv.slice(2);
const schema = graphql.buildSchema(fs.readFileSync(schemaPath, "utf8"));
const rootValue = JSON.parse(fs.readFileSync(bodyPath, "utf8")).data;
const documents = new Map();

function result({ query, variables }) {
  if (!documents.has(query)) {
    const document = graphql.parse(query);
    documents.set(query, { document, errors: graphql.validate(schema, document) });
  }
  const { document, errors } = documents.get(query);
  return errors.length ? { errors } : graphql.executeSync({ schema, document, rootValue, variableValues: variables });
}

const server = http.createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify(result(JSON.parse(Buffer.concat(chunks)))));
  });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));

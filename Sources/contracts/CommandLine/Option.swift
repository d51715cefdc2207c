/// A flag of the command line. Their names are promises to users.
struct Option: Hashable {
  let name: String
  /// Nil for a switch.
  var value: Operand?
  var repeats = false
  /// Voodoo's names for it, with their dashes.
  var aliases: [String] = []
  let help: String

  /// Each of its names, with the dashes.
  var spellings: [String] { ["--\(name)"] + aliases }

  static let schema = Option(
    name: "schema", value: .path("SOURCE"), repeats: true,
    help: "SDL or introspection JSON: a file, folder, glob or URL (default: schema/, else schema.*)")
  static let operations = Option(
    name: "operations", value: .path("PATH"), repeats: true,
    help: "the app's .graphql files or manifests: a file, folder or glob")
  static let sources = Option(
    name: "sources", value: .path("PATH"), repeats: true,
    help: "Swift files to read for operations and replies: a file, folder or glob")
  static let fixtures = Option(
    name: "fixtures", value: .path("PATH"), repeats: true,
    help: "JSON replies, HAR files or WireMock mappings: a file, folder or glob")
  static let project = Option(
    name: "project", value: .text("NAME"), repeats: true, help: "one of the configuration's projects (default: all)")
  static let writeContracts = Option(
    name: "write-contracts",
    help: "also write a contract for each fixture and recorded exchange, for the library to serve")
  static let config = Option(name: "config", value: .path("FILE"), help: "the configuration (default: .contracts.yml)")
  static let header = Option(
    name: "header", value: .text("'K: V'"), repeats: true, help: "a header for every URL; its value is never printed")
  static let timeout = Option(
    name: "timeout", value: .text("SECONDS"), help: "how long a server may take over one request (default: 15)")
  static let against = Option(
    name: "against", value: .path("SOURCE"), help: "an older schema, or git:REF (default: the lock, else git)")
  static let strict = Option(name: "strict", help: "fail on warnings too")
  static let strictOfDiff = Option(name: strict.name, help: "fail on dangerous changes too")
  static let release = Option(
    name: "release", value: .text("NAME"),
    help: "lock a release, in contracts/releases; git:PATTERN locks each matching tag")
  static let junit = Option(
    name: "junit", value: .path("FILE"),
    help: "where the JUnit XML goes (default: reports/junit.xml, or serve.xml for serve)")
  static let junitOfDiff = Option(name: junit.name, value: junit.value, help: "also write JUnit XML")
  static let html = Option(name: "html", value: .path("FILE"), help: "also write a self-contained HTML page")
  static let format = Option(
    name: "format", value: .choice("FORMAT", ["text", "json", "github"]), help: "text (the default), json or github")
  static let formatOfCoverage = Option(
    name: format.name, value: .choice("FORMAT", ["text", "json"]), help: "text (the default) or json")
  static let markdown = Option(
    name: "markdown", value: .path("FILE"), help: "also write a summary in Markdown, as for a CI job's page")
  static let filter = Option(
    name: "filter", value: .text("TEXT"), help: "run only cases whose name or file contains TEXT")
  static let shard = Option(name: "shard", value: .text("I/N"), help: "run the Ith of N even parts, from 1")
  static let provider = Option(
    name: "provider", value: .text("URL"), help: "send real requests to this server, and type-check its replies")
  static let allowMutations = Option(name: "allow-mutations", help: "let mutations be sent to the real server")
  static let baseline = Option(
    name: "baseline", value: .path("FILE"),
    help: "fail only on findings that FILE doesn't list (default: the configuration's)")
  static let writeBaseline = Option(
    name: "write-baseline", value: .path("FILE"), help: "record today's findings in FILE")
  static let verbose = Option(name: "verbose", help: "show everything, with nothing folded")
  static let absolutePaths = Option(
    name: "absolute-paths", help: "print absolute paths, as Xcode needs (the default inside Xcode)")
  static let directory = Option(name: "directory", value: .folder, help: "run as if started in FOLDER")
  static let jobs = Option(
    name: "jobs", value: .text("N"), help: "how many threads to check on (default: by the number of cores)")
  static let timings = Option(name: "timings", help: "print the time of each stage to standard error")
  static let check = Option(name: "check", help: "judge the schema by the specification, instead of printing it")
  static let dryRun = Option(name: "dry-run", help: "print a unified diff, and change nothing")
  static let safe = Option(name: "safe", help: "make only the edits that keep a body's meaning (the default)")
  static let guess = Option(name: "guess", help: "also rename, drop and invent, and log each such guess")
  static let minimum = Option(name: "min", value: .text("PERCENT"), help: "exit 1 if coverage is below PERCENT")
  static let variables = Option(
    name: "variables", value: .text("JSON"), help: "real values for --provider, as a JSON object")
  static let port = Option(
    name: "port", value: .text("N|LOW-HIGH"), aliases: ["--port-range", "-p"],
    help: "the first that is free is used, and 0 takes any (default: 8080-8090)")
  static let host = Option(name: "host", value: .text("ADDRESS"), help: "the IP address to bind (default: 127.0.0.1)")
  static let scenario = Option(name: "scenario", value: .text("NAME"), help: "the scenario to start in")
  static let files = Option(
    name: "files", value: .folder, repeats: true, aliases: ["--file-dir", "-f"],
    help: "files that answer a GET that no stub does")
  static let generate = Option(name: "generate", help: "make up a reply to each valid request that no stub answers")
  static let record = Option(
    name: "record", value: .text("URL"), help: "forward what no stub answers to this server, and save it as a contract")
  static let cors = Option(
    name: "cors", value: .text("ORIGIN"), repeats: true, help: "let this origin's pages use the stubs")
  static let voodoo = Option(
    name: "voodoo", help: "read contracts as the Voodoo mock server does; also `dialect: voodoo`")
  static let templates = Option(name: "template-dir", value: .folder, aliases: ["-t"], help: "the folder of templates")
  static let contracts = Option(
    name: "contracts", value: .path("PATH"), repeats: true, aliases: ["-c"], help: "one more PATH")
  static let anyAddress = Option(name: "use-any-addr", help: "the same as --host 0.0.0.0")
  static let alwaysVerbose = Option(
    name: "verbose", aliases: ["--hummingbird-verbose"], help: "does nothing, since every request is logged")

  /// What every command that reads a project takes.
  static let inputs = [
    schema, operations, sources, fixtures, project, config, voodoo, templates, directory, header, timeout,
  ]
}

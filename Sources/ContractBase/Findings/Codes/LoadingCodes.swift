extension FindingCode {
  /// What couldn't be read or written, or keeps a run from starting.
  package static let loading: [FindingCode] = [
    .syntaxError, .invalidYAML, .invalidContract, .invalidConfiguration, .unknownKey, .missingFile, .unreadableFile,
    .unwritableFile, .invalidEncoding, .mergeConflict, .includeCycle, .limitExceeded, .invalidTemplate, .unusableSchema,
    .nothingToCheck, .cannotListen, .unsupportedVersion,
  ]

  package static let syntaxError = FindingCode(
    "syntax-error", .error, .file, .operation("{ count"),
    "The text isn't GraphQL.",
    mend: "Correct the GraphQL at the place that the message shows.")
  package static let invalidYAML = FindingCode(
    "invalid-yaml", .error, .file, .contract("graphQL: ["),
    "The text isn't YAML.",
    mend: "Check the indentation, and put quotes around any text that has a colon or starts with a brace.")
  package static let invalidContract = FindingCode(
    "invalid-contract", .error, .file, .contract("graphQL: { operations: Book }"),
    "A contract lacks a key that it needs, or a key has the wrong kind of value.",
    mend: "Add or correct the key that the message names.")
  package static let invalidConfiguration = FindingCode(
    "invalid-configuration", .error, .file, .file(".contracts.yml", "client: 1"),
    "The configuration lacks a key that it needs, or a key has the wrong kind of value.",
    mend: "Add or correct the key that the message names.")
  package static let unknownKey = FindingCode(
    "unknown-key", .error, .file, .file(".contracts.yml", "shema: schema.graphql"),
    "A contract or the configuration has a key that means nothing there.",
    mend: "Correct the key's spelling, or take it out.")
  package static let missingFile = FindingCode(
    "missing-file", .error, .file, .contract("- absent.yaml"),
    "A file that is named isn't there.",
    mend: "Correct the path, or add the file.")
  package static let unreadableFile = FindingCode(
    "unreadable-file", .error, .file, .contract("version https://git-lfs.github.com/spec/v1"),
    "A file can't be read, or is only a Git LFS pointer to the real one.",
    mend: "Check the file's permissions. For a Git LFS pointer, run `git lfs pull`.")
  package static let unwritableFile = FindingCode(
    "unwritable-file", .error, .file, .arguments("--junit schema.graphql"),
    "A file can't be written, or [may not be replaced](commands.md#how-files-are-written).",
    mend: "Name another file, or check the folder's permissions. If the message asks for libxml2, install that.")
  package static let invalidEncoding = FindingCode(
    "invalid-encoding", .error, .file, .contractBytes([0x23, 0xE9]),
    "A file is neither UTF-8 nor UTF-16.",
    mend: "Save the file as UTF-8.")
  package static let mergeConflict = FindingCode(
    "merge-conflict", .error, .file, .contract("<<<<<<< HEAD\n=======\n>>>>>>> main"),
    "A file has the markers of a merge conflict.",
    mend: "Finish the merge.")
  package static let includeCycle = FindingCode(
    "include-cycle", .error, .file, .contract("- book.yml"),
    "Contract files include each other, or the Swift constants in a document or a reply refer to each other.",
    mend: "Take out one of the includes or references that the message lists.")
  package static let limitExceeded = FindingCode(
    "limit-exceeded", .error, .file, .arguments("'{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}'"),
    "A file, a pattern or a Swift literal is past [a limit](limits.md#what-is-refused).",
    mend: "Split the input, or make it smaller.")
  package static let invalidTemplate = FindingCode(
    "invalid-template", .error, .file,
    .file(
      "contracts/book.yml", "{ http: { api: get /a }, response: { body: { text: '{{#open}}' } } }",
      arguments: "--voodoo"),
    "In Voodoo's dialect, a Mustache tag or section isn't closed.",
    mend: "Close the tag or the section.")
  package static let unusableSchema = FindingCode(
    "unusable-schema", .error, .file, .file("empty.json", "{}", arguments: "--schema empty.json"),
    "The run can't start, since the schema can't be found, fetched or used.",
    mend: "Name the service's schema with `--schema`, as SDL or as introspection JSON.")
  package static let nothingToCheck = FindingCode(
    "nothing-to-check", .error, .file, .arguments("--filter Shelf"),
    "The run can't start, since it found nothing to work on.",
    mend: "Run the command in the app's folder, after `contracts init`. If you gave `--filter`, check it.")
  package static let cannotListen = FindingCode(
    "cannot-listen", .error, .file, .inWords("`contracts serve` is given a port that is in use."),
    "The server can't start, since it can't listen at its address.",
    mend: "Choose another port, or give `--port 0` for any free one.")
  package static let unsupportedVersion = FindingCode(
    "unsupported-version", .error, .file,
    .file("baseline.json", #"{"version": 2}"#, arguments: "--baseline baseline.json"),
    "A lock or a baseline was written by a later version of `contracts`.",
    mend: "Upgrade `contracts`.")
}

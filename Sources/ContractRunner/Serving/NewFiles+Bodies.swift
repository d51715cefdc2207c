import ContractBase
import ContractFiles
import ContractReplies

extension NewFiles {
  /// The `body` of a contract that sends a result as it is. Only a file is sent with no placeholder filled in, so a
  /// result that seems to have one is written to `folder`.
  package mutating func body(sending result: Value, stem: String, in folder: String) throws -> Value {
    guard Template.mayAppear(in: result.jsonBytes()) else { return Value(object: ["json": result]) }
    let path = try write(result.bodyFileText, stem: stem, suffix: "json", in: folder)
    return Value(object: ["file": Value(FilePath.name(of: path))])
  }
}

extension Value {
  /// Its JSON, in which nothing looks like a placeholder. Only a string can have two braces in a row.
  var bodyFileText: String { jsonBytes(indent: "  ").text.replacing("{{", with: "{\\u007b") + "\n" }
}

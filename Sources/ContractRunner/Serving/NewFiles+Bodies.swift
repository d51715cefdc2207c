import ContractBase
import ContractFiles
import ContractReplies

extension NewFiles {
  /// The `body` of a contract that sends a result as it is. Only a file is sent with no placeholder filled in, so a
  /// result that seems to have one is written to `folder`.
  package mutating func body(sending result: Value, stem: String, in folder: String) throws -> Value {
    guard Template.mayAppear(in: result.jsonBytes()) else { return Value(object: ["json": result]) }
    let path = try write(result.jsonBytes(indent: "  ").text + "\n", stem: stem, suffix: "json", in: folder)
    return Value(object: ["file": Value(FilePath.name(of: path))])
  }
}

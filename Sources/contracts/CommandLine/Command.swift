/// Exit statuses, which are promises to users.
enum ExitStatus: Int32 {
  case passed = 0
  case failed = 1
  case couldNotRun = 2
}

struct Command: Sendable {
  let name: String
  /// Its positional arguments, as help shows them.
  let operands: String
  /// What each of those is, if it takes any.
  var operand: Operand? = .path("PATH")
  let summary: String
  let details: String
  let options: [Option]
  let run: @Sendable (Arguments, Terminal) throws -> ExitStatus

  static let version = "0.1.0"
  var help: String {
    let rows = options.map { option -> (String, String) in
      let placeholder = option.value.map { " \($0.placeholder)" } ?? ""
      return (
        option.spellings.joined(separator: ", ") + placeholder, option.help + (option.repeats ? "; may repeat" : "")
      )
    }
    let usage = ["Usage: contracts", name, operands, options.isEmpty ? "" : "[OPTIONS]"].filter { !$0.isEmpty }
    let parts = [usage.joined(separator: " "), "\(summary). \(details)", Self.table(rows)]
    return parts.filter { !$0.isEmpty }.joined(separator: "\n\n")
  }

  static func table(_ rows: [(String, String)]) -> String {
    let width = rows.map(\.0.count).max() ?? 0
    return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)" }.joined(separator: "\n")
  }
}

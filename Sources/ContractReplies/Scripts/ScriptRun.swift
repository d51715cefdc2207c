import ContractBase
import ContractCore
import ContractFiles

/// One run of a script in a fresh context. It sees the cache as it was at the start, and its writes are kept for after.
struct ScriptRun {
  static var seconds: Int { 5 }

  /// The reply as JSON, or what the script threw.
  private(set) var outcome: Result<String, Finding>
  /// Where the reply was made.
  let place: Location
  let logs: [String]
  let reads: [String]
  private(set) var writes: [String: SharedCache.Entry?] = [:]
  /// Whether it got as far as the request. If not, no other request would fare better.
  let hasStarted: Bool

  init(_ script: Source, request: Value, entries: [String: SharedCache.Entry], on engine: JavaScriptCore) {
    let report: Value
    (report, hasStarted) = Self.report(of: script, request: request, entries: entries, on: engine)
    place = Self.location(report["place"]?.items?.compactMap(\.integer) ?? [], in: script)
    logs = report["logs"]?.items?.compactMap(\.string) ?? []
    reads = report["reads"]?.items?.compactMap(\.string) ?? []
    let thrown = report["failure"]?.string.flatMap { $0.hasPrefix("JavaScript execution terminated") ? nil : $0 }
    outcome = .failure(
      Finding(.scriptFailed, thrown?.shortened(to: 500) ?? "it was stopped after \(Self.seconds) s", at: place))
    guard let reply = report["reply"]?.string else { return }
    do {
      writes = try Self.writes(in: report)
      outcome = .success(reply)
    } catch {
      outcome = .failure(
        Finding(.scriptFailed, "the cache can't hold what it set: \(Finding(error).message)", at: place))
    }
  }

  private static func report(
    of script: Source, request: Value, entries: [String: SharedCache.Entry], on engine: JavaScriptCore
  ) -> (report: Value, hasStarted: Bool) {
    let context = ScriptContext(engine, seconds: Double(seconds))
    let stored = entries.map { "[\(Value($0).json)]:{json:\(Value($1.json).json),isDate:\($1.isDate)}" }
    var text: String?
    var hasStarted = false
    do {
      try context.run(ScriptPrelude.text, named: "contracts")
      try context.run(script.bytes.text, named: ScriptPrelude.scriptName)
      try context.run("__contracts.start()", named: "contracts")
      hasStarted = true
      try context.run(
        "__contracts.call({request:\(request.json),entries:{\(stored.joined(separator: ","))}})",
        named: "contracts")
      text = try context.text(of: "__contracts.outcome()")
    } catch {
      text = try? context.text(of: "__contracts.failure()")
    }
    return (text.flatMap { try? parse($0) } ?? Value(.null), hasStarted)
  }

  private static func writes(in report: Value) throws -> [String: SharedCache.Entry?] {
    var writes: [String: SharedCache.Entry?] = [:]
    for pair in report["writes"]?.items?.compactMap(\.items) ?? [] {
      guard pair.count == 2, let key = pair[0].string else { continue }
      let value = try pair[1]["json"]?.string.map(parse)
      writes[key] = .some(value.map { SharedCache.Entry($0, isDate: pair[1]["isDate"]?.boolean == true) })
    }
    return writes
  }

  private static func parse(_ json: String) throws -> Value { try JSONParser.parse(Source(path: "", text: json)).root }

  /// The line, from its first word. With none, the script's function stands for it.
  private static func location(_ place: [Int], in script: Source) -> Location {
    let lines = script.bytes.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
    let named = place.first.flatMap { lines.indices.contains($0 - 1) ? lines[$0 - 1] : nil }
    guard let line = named ?? lines.first(where: { Array($0).contains("function response") }) ?? lines.first,
      let start = line.firstIndex(where: { !$0.isWhitespace }), let last = line.lastIndex(where: { !$0.isWhitespace })
    else { return script.start }
    return script[Span(start, last + 1)]
  }
}

/// Where `console.log` goes: standard error, since standard output may be a report.
package enum ScriptConsole {
  package static let write = Locked<@Sendable (String) -> Void> {
    Files.write(Array(($0.printable + "\n").utf8), toDescriptor: 2)
  }
}

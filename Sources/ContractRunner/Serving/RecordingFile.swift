import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractReplies
import GraphQLSyntax

/// The replies that one request has got while recording, as a file of contracts that give them in the same order.
struct RecordingFile {
  private static let opening = "# Recorded. Unless you edit this file, the next recording of its request replaces it. "

  let path: String
  /// Its first line, but for the digest of the rest.
  private let heading: String
  private let selector: Value
  private let operation: ResolvedOperation
  /// The bodies, by the order of the requests. There is none for a reply that is awaited, or that wasn't saved.
  private var bodies: [Int: Value] = [:]
  private var requestCount = 0

  /// It takes the place of an earlier recording of the request. Else it is named after the operation, and if that name is
  /// another's, after the request too. `taken` are the paths of this run's others.
  init(for selector: Value, of operation: ResolvedOperation, suffix: String, in folder: String, taken: [String]) {
    self.selector = selector
    self.operation = operation
    let request = Self.digest(of: selector.jsonBytes())
    let plain = FilePath.join(folder, "\(operation.fileStem).\(suffix)")
    let own = FilePath.join(folder, "\(operation.fileStem)-\(request).\(suffix)")
    heading = Self.opening + request + " "
    let isFree = !Files.hasEntry(plain) && !taken.contains { $0.lowercased() == plain.lowercased() }
    path = Files.head(of: plain, count: 200).contains(heading) || (isFree && !Files.hasEntry(own)) ? plain : own
  }

  /// Whether the file is a recording that nobody has edited. A checkout may change its line endings.
  static func isUntouched(at path: String) -> Bool {
    guard Files.head(of: path, count: 200).contains(opening), let text = try? TextFile.read(path) else { return false }
    let lines = text.bytes.filter { $0 != "\r" }.split(separator: UInt8(ascii: "\n"), maxSplits: 1)
    return lines.count == 2 && lines[0].text.trimmed.hasSuffix(digest(of: Array(lines[1])))
  }

  /// Two texts that differ only in their spaces, or in the order of their fields, are one request to a replay.
  func answers(_ other: Value, of sent: ResolvedOperation) -> Bool {
    selector.isEquivalent(to: other)
      || ["operations", "variables", "absent"].allSatisfy { selector[$0]?.json == other[$0]?.json }
        && operation.selectsNoMore(than: sent) && sent.selectsNoMore(than: operation)
  }

  /// The position of a request that has just come.
  mutating func nextPosition() -> Int {
    requestCount += 1
    return requestCount - 1
  }

  /// Returns whether the file was written. It isn't if someone has edited it.
  mutating func save(_ result: Value, at position: Int) throws -> Bool {
    guard !Files.hasEntry(path) || Self.isUntouched(at: path) else { return false }
    bodies[position] = Value(object: ["json": result])
    // Only a file is sent with no placeholder filled in.
    if Template.mayAppear(in: result.jsonBytes()) {
      let file = "\(FilePath.removingSuffix(path))-\(Self.digest(of: result.jsonBytes())).json"
      try Files.write(Array(result.bodyFileText.utf8), to: file)
      bodies[position] = Value(object: ["file": Value(FilePath.name(of: file))])
    }
    let text = Array(Value(contracts).yaml.utf8)
    try Files.write((heading + Self.digest(of: text) + "\n").utf8 + text, to: path)
    return true
  }

  /// A request whose reply wasn't saved gets the next one, so that all the later ones keep their places.
  private var contracts: [Value] {
    var runs: [(body: Value, end: Int)] = []
    for (position, body) in bodies.sorted(by: { $0.key < $1.key }) {
      if runs.last?.body.isEquivalent(to: body) == true { runs.removeLast() }
      runs.append((body, position + 1))
    }
    return runs.indices.map { index in
      let times = runs[index].end - (index == 0 ? 0 : runs[index - 1].end)
      return Value(object: [
        "graphQL": selector, "times": index < runs.count - 1 ? Value(times) : nil,
        "response": Value(object: ["body": runs[index].body]),
      ])
    }
  }

  private static func digest(of bytes: [UInt8]) -> String { String(bytes.stableHash >> 24 | 1 << 39, radix: 16) }
}

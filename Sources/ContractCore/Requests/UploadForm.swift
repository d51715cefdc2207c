import ContractBase

/// How one call refers to the files of its multipart form.
package struct AttachedFiles: Sendable {
  /// Where the `map` puts a file: a variable's name, then input fields and list indices.
  package internal(set) var mappedPaths: [[String]] = []
  /// The strings that stand for a file.
  package internal(set) var names: Set<String> = []
  /// What only some servers take.
  package internal(set) var doubts: [String] = []
}

/// A GraphQL request as `multipart/form-data`.
///
/// Most clients send the part `operations`, with a null where each file goes, and the part `map`, which says where that
/// is. Absinthe's send the fields `query` and `variables`, and a value names its file's part.
struct UploadForm {
  /// `docs/reference/limits.md` states this.
  private static var pathLimit: Int { 1_000 }

  /// One request or a batch, in which a mapped file stands as its name.
  private(set) var payload: Value
  let uploads: [MultipartPart]
  private(set) var fault: HTTPFault?
  private var shared = AttachedFiles()
  /// By the position of their call.
  private var paths: [Int: [[String]]] = [:]

  /// Nil if it has neither `operations` nor `query`.
  init?(_ parts: [MultipartPart]) {
    func part(_ name: String) -> MultipartPart? { parts.first { $0.name == name } }
    guard let operations = part("operations") else {
      let fields = parts.filter { $0.filename == nil || DecodedRequest.keys.contains($0.name) }
      payload = DecodedRequest.object(fields.map { ($0.name, $0.bytes.text) })
      guard payload[.query] != nil else { return nil }
      uploads = parts.filter { $0.filename != nil && !DecodedRequest.keys.contains($0.name) }
      shared.names = Set(uploads.map(\.name))
      let variables = (try? DecodedRequest.json(part("variables")?.bytes ?? [])) ?? Value(.null)
      shared.doubts = unnamedParts(in: variables).prefix(100).map {
        "no variable or argument names its file \(Self.quoted($0))"
      }
      return
    }
    guard let request = try? DecodedRequest.json(operations.bytes) else { return nil }
    payload = request
    uploads = parts.filter { $0.name != "operations" && $0.name != "map" }
    do {
      try place(by: part("map"))
      guard !uploads.isEmpty else { return }
      if !parts.starts(with: ["operations", "map"], by: { $0.name == $1 && $0.filename == nil }) {
        shared.doubts.append(
          "many servers need its form to start with operations and then map, neither with a filename")
      }
    } catch {
      fault = error as? HTTPFault
    }
  }

  func files(ofCallAt position: Int) -> AttachedFiles {
    var files = shared
    files.mappedPaths = paths[position] ?? []
    return files
  }

  private static func quoted(_ text: String) -> String { Value(text.shortened()).json }

  /// The files whose part no string of `values` names, and no literal of the query.
  private func unnamedParts(in values: Value) -> [String] {
    var (strings, pending) = (Set<String>(), [values])
    while let value = pending.popLast() {
      if let string = value.string { strings.insert(string) }
      pending += value.items ?? value.members?.map(\.value) ?? []
    }
    strings.formUnion(payload[.query]?.string?.split(separator: "\"").map(String.init) ?? [])
    return uploads.filter { !strings.contains($0.name) }.map(\.name)
  }

  private mutating func place(by part: MultipartPart?) throws {
    guard let map = (try? DecodedRequest.json(part?.bytes ?? Array("{}".utf8)))?.members,
      map.allSatisfy({ $0.value.items?.allSatisfy { $0.string != nil } == true })
    else {
      throw HTTPFault(400, #"its map must be a JSON object of lists of paths, such as {"0": ["variables.file"]}"#)
    }
    guard map.reduce(0, { $0 + max($1.value.items?.count ?? 0, 1) }) <= Self.pathLimit else {
      throw HTTPFault(413, "its map has more than the limit of \(Self.pathLimit) paths")
    }
    var (mapped, taken) = (Set<String>(), Set<String>())
    for entry in map {
      let (name, targets) = (entry.key.description, entry.value.items?.compactMap(\.string) ?? [])
      guard let file = uploads.first(where: { $0.name == name }) else {
        let place = targets.first.map { " for \($0.shortened())" } ?? ""
        throw HTTPFault(
          400, "its map names the part \(Self.quoted(name))\(place), but that part is missing from the form")
      }
      if file.filename == nil {
        shared.doubts.append("its part \(Self.quoted(name)) has no filename, so many servers don't take it for a file")
      }
      for path in targets {
        guard taken.insert(path).inserted else {
          throw HTTPFault(
            400, "its map puts two files at \(path.shortened()), so one is lost; give each its index in the list")
        }
        try place(file, at: path)
        mapped.insert(name)
      }
    }
    guard let stray = uploads.first(where: { mapped.remove($0.name) == nil && $0.filename != nil }) else { return }
    let subject = part == nil ? "it has no part named map, so it" : "its map"
    throw HTTPFault(
      400, "\(subject) puts the file \(Self.quoted(stray.filename ?? "")) in no variable, and no server would read that"
    )
  }

  private mutating func place(_ file: MultipartPart, at path: String) throws {
    let steps = path.split(separator: ".", omittingEmptySubsequences: false).map(String.init)
    let position = payload.items == nil ? 0 : Int(steps[0]) ?? -1
    let inCall = steps.dropFirst(payload.items == nil ? 0 : 1)
    let subject = "its map has the path \(Self.quoted(path))"
    guard inCall.first == "variables", inCall.count > 1, (0..<(payload.items?.count ?? 1)).contains(position) else {
      throw HTTPFault(400, "\(subject), but a path has the form \(payload.items == nil ? "" : "INDEX.")variables.NAME")
    }
    let name = file.filename ?? file.name
    guard steps.count <= Limits.nesting, let placed = Self.placing(Value(name), at: steps[...], in: payload) else {
      throw HTTPFault(400, "\(subject), which leads to no place in its variables")
    }
    payload = placed
    shared.names.insert(name)
    paths[position, default: []].append(Array(inCall.dropFirst()))
  }

  /// As servers do, it makes the objects and lists that are missing on the way.
  private static func placing(_ file: Value, at path: ArraySlice<String>, in value: Value) -> Value? {
    guard let step = path.first else { return file }
    if let index = Int(step), var items = value.isNull ? [] : value.items {
      if index == items.count { items.append(Value(.null)) }
      guard items.indices.contains(index), let item = placing(file, at: path.dropFirst(), in: items[index]) else {
        return nil
      }
      items[index] = item
      return Value(items)
    }
    guard var members = value.isNull ? [] : value.members else { return nil }
    let key = Name(step, lifetime: .transient)
    let index = members.firstIndex { $0.key == key } ?? members.count
    if index == members.count { members.append(Value.Member(key, Value(.null))) }
    guard let inner = placing(file, at: path.dropFirst(), in: members[index].value) else { return nil }
    members[index].value = inner
    return Value(.object(members))
  }
}

import ContractBase
import ContractCore
import ContractFiles
import GraphQLSyntax

/// WireMock's mappings: one, or a list of them under `mappings`.
struct WireMockFile {
  /// Those whose request has a document or an operation's name.
  private(set) var contracts: [FoundContract] = []
  /// The bodies of the others.
  private(set) var replies: [FoundReply] = []
  private(set) var bodyFiles: [String] = []
  private let file: RecordedText

  private static let urlKeys = [
    "url", "urlPath", "urlPattern", "urlPathPattern", "urlPathTemplate", "method", "customMatcher",
  ]

  /// Nil for any other JSON.
  init?(_ document: ValueDocument, reader: FileReader) {
    let mappings = document.root["mappings"]?.items ?? [document.root]
    guard
      mappings.contains(where: { mapping in
        mapping["response"]?.members != nil && Self.urlKeys.contains { mapping["request"]?[$0] != nil }
      })
    else { return nil }
    file = RecordedText(source: document.source)
    for mapping in mappings {
      guard let request = mapping["request"], let response = mapping["response"] else { continue }
      let body = body(of: response, reader: reader)
      let name = mapping["name"]?.string
      if var contract = contract(for: request) {
        let status = response["status"]?.integer ?? 200
        contract.name = name
        contract.reply = body.map { Reply(status: status, body: $0) } ?? (status < 400 ? nil : Reply(status: status))
        contracts.append(contract)
      } else if case .found(let result) = body?.content,
        case let isGraphQL = request.json.lowercased().contains("graphql"), isGraphQL || (try? result.get()) != nil
      {
        let stem = FilePath.removingSuffix(FilePath.name(of: document.source.path))
        let content: FoundReply.Content =
          switch result {
          case .success(let document): .json(document)
          case .failure(let fault): .broken(fault, text: fault.location?.source.bytes ?? [])
          }
        replies.append(
          FoundReply(
            form: .recording, name: name ?? stem, location: file.place(of: request), body: content,
            hints: [name ?? stem, stem],
            mayBeChance: !isGraphQL))
      }
    }
  }

  private mutating func body(of response: Value, reader: FileReader) -> Body? {
    let body = writtenBody(of: response, reader: reader)
    guard case .found(.failure(let fault)) = body?.content,
      response.jsonBytes().contains("{{") || fault.location?.source.bytes.contains("{{") == true
    else { return body }
    let message = "this reply is a template that only WireMock can fill in, so it wasn't checked"
    return Body(
      .found(
        .failure(Finding(.uncheckedBody, message, at: file.place(of: response)).tied(toUnchecked: response.jsonBytes()))
      ))
  }

  private mutating func writtenBody(of response: Value, reader: FileReader) -> Body? {
    let type = response["headers"]?["Content-Type"]?.string
    if let json = response["jsonBody"] {
      return file.body(Array(file.source[json.span].bytes), in: json, contentType: type)
    }
    if let text = response["body"] ?? response["base64Body"] {
      return RecordedText.bytes(of: text, isBase64: response["body"] == nil).map {
        file.body($0, in: text, contentType: type)
      }
    }
    guard let name = response["bodyFileName"], let relative = name.string else { return nil }
    // `__files` lies beside `mappings`, which may have folders of its own.
    let folders = sequence(first: FilePath.folder(of: file.source.path)) {
      $0.isEmpty || $0 == "/" ? nil : FilePath.folder(of: $0)
    }
    let root = folders.prefix(Limits.nesting).first { Files.isFolder(FilePath.join($0, "__files")) }
    let path = FilePath.join(FilePath.join(root ?? FilePath.folder(of: file.source.path), "__files"), relative)
    bodyFiles.append(path)
    let document = Result { try TextFile.parsing(reader.text(path), JSONParser.parse) }
    return Body(.found(document.mapError { Finding($0).placed(at: file.place(of: name)) }))
  }

  private func contract(for request: Value) -> FoundContract? {
    let matchers = (request["bodyPatterns"]?.items ?? []).filter {
      $0["not"] == nil && $0["doesNotContain"] == nil && $0["doesNotMatch"] == nil
    }
    let parameters = request["customMatcher"]?["parameters"]
    var name = request["queryParameters"]?["operationName"]?["equalTo"]?.string
    name =
      name
      ?? request["headers"]?.members?.first { $0.key.description.lowercased() == "x-apollo-operation-name" }?.value[
        "equalTo"]?.string
    for body in matchers.compactMap({ $0["equalToJson"] ?? $0["equalTo"] })
      + [parameters?["expectedJson"] ?? parameters].compactMap({ $0 })
    {
      // `${json-unit.any-string}` and its like stand for a value that isn't known.
      let sent = WireRequest(
        method: "POST", url: RequestURL(""), body: body.string.map { Array($0.utf8) } ?? body.jsonBytes())
      guard
        var call = DecodedRequest(sent, takesAnyID: true).calls.first
      else { continue }
      call.variables.removeAll { $0.value.jsonBytes().contains("{json-unit.") }
      if let contract = file.contract(for: call, in: body) { return contract }
      name = name ?? call.operationName?.description
    }
    name = name ?? matchers.lazy.compactMap(Self.operationName).first
    let place = file.place(of: request)
    return name.map {
      FoundContract(origin: .recording, location: place, request: .names([NameUse(Name($0), at: place)]))
    }
  }

  /// From `$.operationName` with `equalTo`, from `$[?(@.operationName == 'Name')]`, or from `contains: query Name`.
  private static func operationName(in matcher: Value) -> String? {
    let path = matcher["matchesJsonPath"]
    if path?["expression"]?.string == "$.operationName" { return path?["equalTo"]?.string }
    guard let text = path?.string ?? matcher["contains"]?.string, !["!=", "=~", "||"].contains(where: text.contains)
    else { return nil }
    let words = text.utf8.split { !$0.continuesName }.map(\.text)
    let marks = ["operationName"] + (path == nil ? OperationKind.allCases.map(\.rawValue) : [])
    return zip(words, words.dropFirst()).first { marks.contains($0) && $1.first?.isUppercase == true }?.1
  }
}

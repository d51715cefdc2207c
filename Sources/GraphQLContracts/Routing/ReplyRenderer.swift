import GraphQLSyntax

/// A reply, ready to send and to check.
package struct RenderedReply: Sendable {
  package var wire: WireReply
  /// The body's JSON, if it is JSON.
  package var document: ValueDocument?
  /// Why a body that is declared as JSON isn't. It is sent all the same.
  package var syntaxFault: Finding?
  package var usesVariables = false
}

/// Reads a declared reply's body, fills it in, and turns it into bytes.
package struct ReplyRenderer {
  private let reply: Reply
  /// The source that the reply's spans refer to.
  private let source: Source
  private let isGraphQL: Bool
  private let configuration: Configuration
  private var template: Template
  private var result: RenderedReply
  private var contentType: String?

  /// It throws if there is nothing to send, as when a file is missing.
  package static func render(
    _ reply: Reply, of contract: Contract, configuration: Configuration, variable: @escaping (Name) -> Value?
  ) throws -> RenderedReply {
    var renderer = ReplyRenderer(
      reply: reply, source: contract.location.source, isGraphQL: contract.selector != nil, configuration: configuration,
      template: Template(data: reply.body.templateData, variable: variable),
      result: RenderedReply(
        wire: WireReply(status: reply.status, headers: reply.headers, delay: reply.delay, error: reply.error)),
      contentType: reply.headers["Content-Type"] ?? reply.body.contentType)
    do { try renderer.renderBody() } catch { throw Finding(error).placed(at: contract.location) }
    if let type = renderer.contentType, reply.headers["Content-Type"] == nil {
      renderer.result.wire.headers.append(Header("Content-Type", type))
    }
    renderer.result.usesVariables = renderer.template.usesVariables
    return renderer.result
  }

  /// A fixture's JSON, as a GraphQL contract would send it.
  package static func body(ofFile path: String, configuration: Configuration) throws -> ValueDocument {
    try TextFile.parsing(configuration.substituted(TextFile.read(path)), JSONParser.parse)
  }

  private static let json = "application/json"

  private var isDeclaredJSON: Bool {
    guard let contentType, contentType != Self.json else { return contentType != nil }
    return contentType.utf8.prefix { $0 != ";" }.text.trimmed.lowercased().hasSuffix("json")
  }

  private mutating func renderBody() throws {
    switch reply.body.content {
    case .empty:
      break
    case .json(let value) where value.string != nil:
      try send(text: embedded(value), as: Self.json, isJSON: true)
    case .json(let value), .value(let value):
      try send(tree: value, in: source, asYAML: false)
    case .yaml(let value):
      let text = value.string == nil ? source : embedded(value)
      try send(
        tree: value.string == nil ? value : YAMLParser.parseOne(text), in: text, asYAML: !isGraphQL && !isDeclaredJSON)
    case .text(let value):
      try send(text: embedded(value), as: "text/plain; charset=utf-8", isJSON: false)
    case .data(let bytes):
      result.wire.body = bytes
      read { try Source(bytes: TextFile.decode(bytes, path: "").bytes, blaming: $0.source.start) }
    case .file(let path, let span):
      do { try send(file: path) } catch {
        throw Finding(error).placed(at: source[span])
      }
    case .template(let name, let folder, let span):
      do {
        try send(text: configuration.reader.text(locate(template: name, in: folder)), as: Self.json, isJSON: false)
      } catch {
        throw Finding(error).placed(at: source[span])
      }
    case .failure(let reason):
      throw Finding(.invalidContract, reason, at: nil)
    }
  }

  private func embedded(_ value: Value) -> Source { source.embedded(value.string ?? "", at: value.span) }

  private func locate(template name: String, in folder: String?) -> String {
    let defaults = [
      FilePath.join(FilePath.folder(of: source.path), "templates"),
      FilePath.join(configuration.folder, "contracts/templates"),
    ]
    let paths = ((folder ?? configuration.templates).map { [$0] } ?? defaults).map { FilePath.join($0, name + ".json") }
    return paths.first(where: Files.exists) ?? paths[0]
  }

  private mutating func send(tree: Value, in source: Source, asYAML: Bool, fills: Bool = true) throws {
    func checkDepth(_ tree: Value) throws {
      if tree.isDeeper(than: Limits.nesting) { throw Limits.tooDeep(at: source[tree.span]) }
    }
    try checkDepth(tree)
    var (tree, bytes) = (tree, tree.jsonBytes())
    if fills, Template.mayAppear(in: bytes) {
      tree = try template.fill(tree, in: source)
      try checkDepth(tree)
      bytes = tree.jsonBytes()
    }
    contentType = contentType ?? (asYAML ? "application/yaml" : Self.json)
    result.wire.body = asYAML ? Array(tree.yaml.utf8) : bytes
    result.document = ValueDocument(root: tree, source: source)
  }

  private mutating func send(text: Source, as defaultType: String, isJSON: Bool) throws {
    contentType = contentType ?? defaultType
    let looksLikeJSON = isGraphQL && text.bytes.lazy.filter { !$0.isWhitespace }.starts(with: "{\"".utf8)
    let filled = try template.fill(text, isJSON: isJSON || isDeclaredJSON || looksLikeJSON)
    result.wire.body = filled.bytes
    read(mustBeJSON: isJSON) { _ in filled }
  }

  private mutating func send(file name: String) throws {
    // The file is nearly always beside the contract, and opening it there saves looking first.
    var path = FilePath.join(FilePath.folder(of: source.path), name)
    let nearby = try? configuration.reader.bytes(path)
    if nearby == nil { path = Body.locate(name, near: source.path) }
    let (bytes, suffix) = (try nearby ?? configuration.reader.bytes(path), FilePath.suffix(of: path))
    let decoded = Result { try TextFile.decode(bytes, path: path) }
    let text = try (try? decoded.get()).map(configuration.substituted)
    if isGraphQL, FileScanner.yamlSuffixes.contains(suffix) {
      let text = try text ?? decoded.get()
      return try send(tree: YAMLParser.parseOne(text), in: text, asYAML: false, fills: false)
    }
    contentType = contentType ?? Self.contentTypes[suffix] ?? (isGraphQL ? Self.json : "application/octet-stream")
    result.wire.body = text.flatMap { $0.origin == nil ? nil : $0.bytes } ?? bytes
    read { _ in try text ?? decoded.get() }
  }

  private static let contentTypes = [
    "json": json, "txt": "text/plain; charset=utf-8", "html": "text/html; charset=utf-8",
    "htm": "text/html; charset=utf-8",
    "xml": "application/xml", "yaml": "application/yaml", "yml": "application/yaml", "csv": "text/csv",
    "png": "image/png",
    "jpg": "image/jpeg", "jpeg": "image/jpeg", "gif": "image/gif", "svg": "image/svg+xml", "pdf": "application/pdf",
  ]

  /// Parses the body if it is JSON, whatever its content type says.
  private mutating func read(mustBeJSON: Bool = false, _ text: (Self) throws -> Source) {
    do {
      result.document = try TextFile.parsing(text(self), JSONParser.parse)
    } catch {
      let fault = Finding(error)
      if mustBeJSON || isDeclaredJSON || fault.code == .limitExceeded { result.syntaxFault = fault }
    }
  }
}

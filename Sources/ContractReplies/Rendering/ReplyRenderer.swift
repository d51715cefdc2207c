import ContractBase
import ContractCore
import ContractFiles

/// Reads a declared reply's body, and fills it in.
struct ReplyRenderer {
  private let body: Body
  /// The source that the reply's spans refer to.
  private let source: Source
  private let context: RenderContext
  private let dialect: Dialect
  private var contentType: String?
  private var template: Template
  private var rendered: RenderedReply

  private var isGraphQL: Bool { context.contract.selector != nil }
  private var environment: Environment { context.environment }

  /// It throws if there is nothing to send, as when a file is missing.
  static func render(_ reply: Reply, writtenIn source: Source? = nil, for context: RenderContext) throws
    -> RenderedReply
  {
    var renderer = ReplyRenderer(reply, writtenIn: source ?? context.contract.location.source, for: context)
    return try renderer.render()
  }

  private init(_ reply: Reply, writtenIn source: Source, for context: RenderContext) {
    self.source = reply.body.source ?? source
    self.context = context
    body = reply.body
    // Voodoo has no such body, and its values must keep their types.
    dialect = if case .fill = body.content { .contracts } else { context.environment.settings.dialect }
    contentType = reply.headers["Content-Type"] ?? body.contentType
    template = Template(scope: TemplateScope(data: body.templateData, context: context, dialect: dialect))
    rendered = RenderedReply(head: WireReply.Head(status: reply.status, headers: reply.headers))
    rendered.origin = context.contract.location
    rendered.delay = reply.delay
    rendered.gates = reply.gates
    rendered.error = reply.error
    rendered.hasOwnType = contentType != nil || dialect.hasFixedContentTypes
  }

  private mutating func render() throws -> RenderedReply {
    do { rendered.content = try content() } catch let error where !(error is MissingQueryText) {
      throw Finding(error).placed(at: context.contract.location)
    }
    if let contentType, rendered.head.headers["Content-Type"] == nil {
      rendered.head.headers.append(Header("Content-Type", contentType))
    }
    if let quotedJSON { rendered.doubts = [quotedJSON] }
    rendered.take(template, isGraphQL: isGraphQL)
    if let events = rendered.events {
      rendered.doubts = events.listed.flatMap(\.doubts)
      rendered.dependsOnRequest = events.openFeed != nil || events.listed.contains(where: \.dependsOnRequest)
      rendered.unsupported = events.listed.lazy.compactMap(\.unsupported).first
      rendered.hasOpenSections = events.listed.contains(where: \.hasOpenSections)
      rendered.missingPartials = events.listed.flatMap(\.missingPartials)
    }
    return rendered
  }

  private static func render(_ events: Events, writtenIn source: Source, for context: RenderContext) throws
    -> RenderedEvents
  {
    var rendered = RenderedEvents(
      listed: try events.listed.map { try render($0, writtenIn: source, for: context) }, ending: events.ending)
    guard let feed = events.feed else { return rendered }
    rendered.openFeed = {
      let subscription = EventFeed.Subscription(to: feed)
      return { try await subscription.next().map { try render($0, for: context) } }
    }
    return rendered
  }

  private static let variableTag = Array("{{variables.".utf8)

  private var quotedJSON: Finding? {
    guard case .value(let value) = body.content, let text = value.string,
      let root = try? JSONParser.parse(Source(path: "", text: text)).root, root.members != nil || root.items != nil
    else { return nil }
    return Finding(
      .quotedJSON,
      "this body is a JSON string that holds JSON, and is sent in quotes; use .json(text:) to send the text itself",
      at: context.contract.location)
  }

  private var isDeclaredJSON: Bool { contentType.map(MediaType.isJSON) ?? false }

  private mutating func content() throws -> RenderedReply.Content {
    switch body.content {
    case .empty:
      return .empty
    case .json(let value) where value.string != nil:
      return try content(ofText: embedded(value), as: MediaType.json, isJSON: true)
    case .json(let value) where isTextual(value), .value(let value) where isTextual(value):
      return try content(ofText: source.json(of: value), as: MediaType.json, isJSON: true)
    case .json(let value), .value(let value):
      return content(of: try filled(value, in: source), asYAML: false)
    case .fill(let data, let errors):
      let written = Value(data: data, errors: errors)
      // What a script gives is data, which may be a client's own words.
      let given = try context.contract.isScripted ? document(of: written, in: source) : filled(written, in: source)
      let whole = try context.reply(filling: given, isSuccess: rendered.head.isSuccess)
      rendered.given = given
      rendered.doubts = context.call?.objects?.faults ?? []
      rendered.dependsOnRequest = whole != nil
      return content(of: whole ?? given, asYAML: false)
    case .yaml(let value) where dialect.isAlwaysMustache:
      let written =
        value.string == nil ? Source(bytes: Array(value.yaml.utf8), blaming: source[value.span]) : embedded(value)
      let text = try template.fill(written, isJSON: false)
      contentType = contentType ?? MediaType.yaml
      return .bytes(RawBody(text.bytes, mustBeJSON: false, isYAML: true) { text })
    case .yaml(let value):
      let text = value.string == nil ? source : embedded(value)
      let tree = value.string == nil ? value : try YAMLParser.parseOne(text)
      return content(of: try filled(tree, in: text), asYAML: !isGraphQL && !isDeclaredJSON)
    case .text(let value):
      return try content(
        ofText: embedded(value), as: dialect.hasFixedContentTypes ? "text/plain" : MediaType.text, isJSON: false)
    case .data(let given):
      let bytes = unpacked(given)
      let raw = RawBody(bytes, mustBeJSON: isDeclaredJSON) { [source] in
        try Source(bytes: TextFile.decode(bytes, path: "").bytes, blaming: source.start)
      }
      return .bytes(raw)
    case .file(let path, let span):
      do { return try content(ofFile: path) } catch { throw Finding(error).placed(at: source[span]) }
    case .template(let name, let folder, let span):
      do {
        let text = try environment.settings.reader.text(
          environment.settings.locate(template: name, in: folder, near: context.contract.location.source.path))
        return try content(ofText: text, as: MediaType.json, isJSON: false)
      } catch {
        throw Finding(error).placed(at: source[span])
      }
    case .found(let document):
      return try content(of: document.get(), asYAML: false)
    case .events(let events):
      return .events(try Self.render(events, writtenIn: source, for: context))
    case .failure(let reason):
      throw Finding(.invalidContract, reason, at: nil)
    }
  }

  /// A body may be saved as its `Content-Encoding` says. It is checked unpacked, as the app gets it from `URLSession`.
  private func unpacked(_ bytes: [UInt8]) -> [UInt8] {
    (try? ContentCoding(of: rendered.head.headers)?.unpacked(bytes, limit: Limits.fileBytes)) ?? bytes
  }

  /// Voodoo fills in a tree's text, not its strings.
  private func isTextual(_ tree: Value) -> Bool { dialect.isAlwaysMustache && Template.mayAppear(in: tree) }

  private func embedded(_ value: Value) -> Source { source.embedded(value.string ?? "", at: value.span) }

  private func document(of tree: Value, in source: Source) throws -> ValueDocument {
    if tree.isDeeper(than: Limits.nesting) { throw Limits.tooDeep(at: source[tree.span]) }
    return ValueDocument(root: tree, source: source)
  }

  private mutating func filled(_ tree: Value, in source: Source) throws -> ValueDocument {
    let written = try document(of: tree, in: source)
    return Template.mayAppear(in: tree) ? try document(of: template.fill(tree, in: source), in: source) : written
  }

  private mutating func content(of document: ValueDocument, asYAML: Bool) -> RenderedReply.Content {
    contentType = contentType ?? (asYAML ? MediaType.yaml : MediaType.json)
    return asYAML ? .yaml(document) : .json(document)
  }

  private mutating func content(ofText text: Source, as defaultType: String, isJSON: Bool) throws
    -> RenderedReply.Content
  {
    contentType = contentType ?? defaultType
    let mustBeJSON = isJSON || isDeclaredJSON
    let looksLikeJSON = isGraphQL && text.bytes.lazy.filter { !$0.isWhitespace }.starts(with: "{\"".utf8)
    let filled = try template.fill(text, isJSON: mustBeJSON || looksLikeJSON)
    return .bytes(RawBody(filled.bytes, mustBeJSON: mustBeJSON) { filled })
  }

  private mutating func content(ofFile name: String) throws -> RenderedReply.Content {
    let settings = environment.settings
    // The file is nearly always beside the contract, and opening it there saves looking first.
    var path = FilePath.join(FilePath.folder(of: context.contract.location.source.path), name)
    let nearby = dialect.prefersWorkingDirectory ? nil : try? settings.reader.bytes(path)
    if nearby == nil { path = body.path(for: context.contract, under: settings) ?? path }
    let stored = try nearby ?? settings.reader.bytes(path)
    let bytes = unpacked(stored)
    let suffix = FilePath.suffix(of: path.hasSuffix(".gz") && bytes != stored ? String(path.dropLast(3)) : path)
    var text = Result { try TextFile.decode(bytes, path: path) }
    if case .success(let decoded) = text { text = .success(try settings.substituted(decoded)) }
    if isGraphQL, case .success(let text) = text, let offset = text.bytes.offset(of: Self.variableTag) {
      let message = "a `file` is sent byte for byte, so this placeholder isn't filled in; make the body a `template`"
      let tag = text[Span(offset, offset + Self.variableTag.count)]
      rendered.misspellings = [Finding(.unknownPlaceholder, message, at: tag)]
    }
    if dialect.hasFixedContentTypes { contentType = contentType ?? MediaType.json }
    if isGraphQL, dialect.sendsYAMLFilesAsJSON, FileScanner.yamlSuffixes.contains(suffix) {
      return try content(of: document(of: YAMLParser.parseOne(text.get()), in: text.get()), asYAML: false)
    }
    contentType = contentType ?? MediaType.forSuffix[suffix] ?? (isGraphQL ? MediaType.json : MediaType.unknown)
    let substituted = (try? text.get()).flatMap { $0.origin == nil ? nil : $0.bytes }
    return .bytes(RawBody(substituted ?? bytes, mustBeJSON: isDeclaredJSON) { [text] in try text.get() })
  }
}

extension RenderedReply {
  /// What filling in its tags has shown.
  fileprivate mutating func take(_ template: Template, isGraphQL: Bool) {
    let scope = template.scope
    dependsOnRequest = dependsOnRequest || scope.dependsOnRequest
    hasStandIns = scope.hasStandIns
    hasOpenSections = scope.hasOpenSections
    isMustache = template.isMustache
    missingPartials = template.missingPartials
    if isGraphQL { misspellings += template.misspellings }
    guard scope.dialect.isAlwaysMustache, scope.context.hasStandIns,
      let tag = template.leftovers.first(where: { $0.kind == .variable }), syntaxFault != nil
    else { return }
    let message = "this body is JSON only once the cache has \(tag.name.shortened()), so it wasn't checked"
    unsupported = Finding(.unsupportedFeature, message, at: tag.location).naming("Mustache")
  }
}

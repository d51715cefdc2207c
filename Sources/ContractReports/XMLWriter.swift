import ContractBase

/// A safe face on libxml2's text writer.
///
/// That writer passes control characters and U+FFFE through, and one of them voids the whole file; so all text is
/// made printable first, and there is no CDATA.
final class XMLWriter {
  private let library: LibXML2
  private let buffer: LibXML2.Handle
  private let writer: LibXML2.Handle
  private var hasFailed = false

  /// `XML_BUFFER_ALLOC_DOUBLEIT`
  private static var doubling: Int32 { 0 }

  /// A document whose root holds what other writers have finished. libxml2 would copy those several times.
  static func document(_ root: String, _ attributes: KeyValuePairs<String, String>, around fragments: [[UInt8]]) throws
    -> [UInt8]
  {
    let xml = try XMLWriter()
    xml.check(xml.library.startDocument(xml.writer, nil, "UTF-8", nil))
    xml.element(root, attributes) { xml.check(xml.library.writeRaw(xml.writer, "\n")) }
    let shell = try xml.finish()
    let endTag = shell.lastIndex(of: UInt8(ascii: "<")) ?? shell.count
    var document = Array(shell[..<endTag])
    document.reserveCapacity(fragments.reduce(shell.count) { $0 + $1.count })
    for fragment in fragments { document += fragment }
    document += shell[endTag...]
    return document
  }

  init() throws {
    library = try LibXML2.loaded.get()
    buffer = library.makeBuffer(1 << 16)
    library.setGrowth?(buffer, Self.doubling)
    writer = library.makeWriter(buffer, 0)
    check(library.setIndent(writer, 1))
    check(library.setIndentString(writer, "  "))
  }

  deinit {
    library.freeWriter(writer)
    library.freeBuffer(buffer)
  }

  func element(
    _ name: String, _ attributes: KeyValuePairs<String, String> = [:], lines: [String] = [], children: () -> Void = {}
  ) {
    // To pass a short string straight to C would allocate a copy.
    check(name.withCString { library.startElement(writer, $0) })
    for (key, value) in attributes {
      check(key.withCString { key in value.printable.withCString { library.writeAttribute(writer, key, $0) } })
    }
    if !lines.isEmpty { check(library.writeString(writer, lines.map(\.printable).joined(separator: "\n"))) }
    children()
    check(library.endElement(writer))
  }

  func finish() throws -> [UInt8] {
    check(library.endDocument(writer))
    check(library.flush(writer))
    guard !hasFailed else { throw Finding(.unwritableFile, "libxml2 couldn't write the JUnit report", at: nil) }
    return Array(UnsafeBufferPointer(start: library.content(buffer), count: Int(library.length(buffer))))
  }

  private func check(_ status: Int32) { hasFailed = hasFailed || status < 0 }
}

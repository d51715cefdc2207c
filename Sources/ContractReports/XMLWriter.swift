import CLibXML2
import ContractBase

/// A safe face on libxml2's text writer.
///
/// That writer passes control characters and U+FFFE through, and one of them voids the whole file; so all text is
/// made printable first, and there is no CDATA.
final class XMLWriter {
  private let buffer: xmlBufferPtr?
  private let writer: xmlTextWriterPtr?
  private var hasFailed = false

  /// libxml2 must be set up on one thread before several use it.
  private static let isSetUp: Void = xmlInitParser()

  /// A document whose root holds what other writers have finished. libxml2 would copy those several times.
  static func document(_ root: String, _ attributes: KeyValuePairs<String, String>, around fragments: [[UInt8]]) throws
    -> [UInt8]
  {
    let xml = XMLWriter()
    xml.check(xmlTextWriterStartDocument(xml.writer, nil, "UTF-8", nil))
    xml.element(root, attributes) { xml.check(xmlTextWriterWriteRaw(xml.writer, "\n")) }
    let shell = try xml.finish()
    let endTag = shell.lastIndex(of: UInt8(ascii: "<")) ?? shell.count
    var document = Array(shell[..<endTag])
    document.reserveCapacity(fragments.reduce(shell.count) { $0 + $1.count })
    for fragment in fragments { document += fragment }
    document += shell[endTag...]
    return document
  }

  init() {
    Self.isSetUp
    buffer = xmlBufferCreateSize(1 << 16)
    xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT)
    writer = xmlNewTextWriterMemory(buffer, 0)
    check(xmlTextWriterSetIndent(writer, 1))
    check(xmlTextWriterSetIndentString(writer, "  "))
  }

  deinit {
    xmlFreeTextWriter(writer)
    xmlBufferFree(buffer)
  }

  func element(
    _ name: String, _ attributes: KeyValuePairs<String, String> = [:], lines: [String] = [], children: () -> Void = {}
  ) {
    check(name.withXMLString { xmlTextWriterStartElement(writer, $0) })
    for (key, value) in attributes {
      check(key.withXMLString { key in value.printable.withXMLString { xmlTextWriterWriteAttribute(writer, key, $0) } })
    }
    if !lines.isEmpty { check(xmlTextWriterWriteString(writer, lines.map(\.printable).joined(separator: "\n"))) }
    children()
    check(xmlTextWriterEndElement(writer))
  }

  func finish() throws -> [UInt8] {
    check(xmlTextWriterEndDocument(writer))
    check(xmlTextWriterFlush(writer))
    guard !hasFailed else { throw Finding(.unwritableFile, "libxml2 couldn't write the JUnit report", at: nil) }
    return Array(UnsafeBufferPointer(start: xmlBufferContent(buffer), count: Int(xmlBufferLength(buffer))))
  }

  private func check(_ status: Int32) { hasFailed = hasFailed || status < 0 }
}

extension String {
  /// To pass a short string straight to C would allocate a copy.
  fileprivate func withXMLString(_ body: (UnsafePointer<xmlChar>) -> Int32) -> Int32 {
    withCString { body(UnsafeRawPointer($0).assumingMemoryBound(to: xmlChar.self)) }
  }
}

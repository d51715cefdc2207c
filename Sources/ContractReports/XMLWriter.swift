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

  init() {
    xmlInitParser()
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
    check(xmlTextWriterStartElement(writer, name))
    for (key, value) in attributes { check(xmlTextWriterWriteAttribute(writer, key, value.printable)) }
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

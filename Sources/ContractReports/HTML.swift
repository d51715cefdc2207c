import ContractBase
import ContractServer

/// What the pages share. Each is self-contained, and its security policy forbids any request.
enum HTML {
  static func page(titled title: String, style: String = "", _ body: String) -> String {
    """
    <!doctype html>
    <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
    <title>contracts: \(title)</title><style>\(PageStyle.sheet)\(style)</style></head><body>
    \(body)</body></html>

    """
  }

  /// A message, in which what stands between two backticks is code.
  static func prose(_ text: String) -> String {
    let parts = escaped(text).utf8.split(separator: UInt8(ascii: "`"), omittingEmptySubsequences: false).map(\.text)
    return parts.enumerated().map { index, part in
      index.isMultiple(of: 2) ? part : index < parts.count - 1 ? "<code>\(part)</code>" : "`" + part
    }.joined()
  }

  static func escaped(_ text: String) -> String {
    var output: [UInt8] = []
    for byte in text.printable.utf8 {
      if byte == "&" || byte == "<" || byte == ">" || byte == "\"" || byte == "'" {
        output += "&#\(byte);".utf8
      } else {
        output.append(byte)
      }
    }
    return output.text
  }
}

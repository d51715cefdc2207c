import ContractBase
import ContractFiles

/// How text is shown, and how one finding reads: as a compiler's does, so that Xcode and editors link it.
package struct TextStyle: Sendable {
  enum Color: String {
    case bold = "1"
    case dim = "2"
    case red = "1;31"
    case green = "1;32"
    case yellow = "1;33"
    case cyan = "36"
  }

  package var usesColor = false
  package var isVerbose = false
  /// False where the command has no `--verbose` to offer.
  package var mayBeVerbose = true
  /// If set, paths are made absolute from this folder, as Xcode needs them.
  package var baseFolder: String?

  package init() {}

  func paint(_ text: String, _ color: Color) -> String {
    usesColor ? "\u{1B}[\(color.rawValue)m\(text)\u{1B}[0m" : text
  }

  func place(_ path: String, _ position: Position) -> String {
    "\((baseFolder.map { FilePath.join($0, path) } ?? path).printable):\(position.line):\(position.column): "
  }

  func place(_ location: Location?) -> String { location.map { place($0.path, $0.position) } ?? "" }

  func headline(_ finding: Finding) -> String {
    paint(place(finding.location), .bold) + paint("\(finding.severity.rawValue):", finding.isError ? .red : .yellow)
      + " \(finding.message.printable) " + paint("[\(finding.code.rawValue)]", .dim)
  }

  func note(_ message: String, at place: String) -> String { place + paint("note:", .cyan) + " " + message.printable }

  /// The finding, its source line and its notes.
  package func lines(for finding: Finding) -> [String] {
    var lines = [headline(finding)]
    if let excerpt = finding.location.flatMap(Excerpt.init) {
      let number = String(excerpt.line)
      let gutter = String(repeating: " ", count: max(0, 5 - number.count)) + number
      lines.append(paint("\(gutter) |", .dim) + " " + excerpt.before + excerpt.marked + excerpt.after)
      lines.append(
        paint(String(repeating: " ", count: gutter.count) + " |", .dim) + " "
          + paint(excerpt.underline, finding.isError ? .red : .yellow))
    }
    return lines + finding.notes.map { note($0.message, at: place($0.location)) }
  }
}

/// A number with a fixed count of decimals, one or more, in any locale.
package func decimal(_ value: Double, places: Int) -> String {
  let scale = (0..<places).reduce(1) { scale, _ in scale * 10 }
  let scaled = Int((max(value, 0) * Double(scale)).rounded())
  return "\(scaled / scale)." + String(scale + scaled % scale).dropFirst()
}

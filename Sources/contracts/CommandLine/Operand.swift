/// A word that the user supplies: what help calls it, and what a shell may offer for it.
enum Operand: Hashable {
  case path(String)
  case folder
  case choice(String, [String])
  case text(String)

  var placeholder: String {
    switch self {
    case .path(let name), .choice(let name, _), .text(let name): name
    case .folder: "FOLDER"
    }
  }
}

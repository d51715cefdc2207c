import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes
import SwiftModels
import SwiftSource

/// Holds each type of the file against one operation, and follows each string as if it were that operation's text.
func fuzzModels(_ source: Source) -> [Finding] {
  let code = AppCode(SwiftSources([SwiftFile(path: source.path, text: .success(source))]), in: "")
  let decodings = Decodings(code)
  let maker = CandidateMaker(app: modelProject.catalog.operations[0], project: modelProject, decodings: decodings)
  let syntax = code.files[0].syntax
  let strings = (0..<syntax.tokens.count).filter { syntax.tokens.string(at: $0) != nil }
  for position in strings.prefix(4) {
    _ = UseEvidence(of: maker, from: [Site(file: 0, position: position)], areCertain: true, documents: [0: strings])
  }
  _ = GeneratedCode(in: code)
  let types = syntax.types.map(\.written) + ShapeIndex(decodings).types(for: maker.app)
  return types.flatMap { maker.candidates($0) }.flatMap(\.reading.faults).map(\.finding)
}

private let modelProject: Project = {
  let schema = """
    type Query { book: Book, found: Result }  union Result = Book | Author  enum Genre { NOVEL POETRY }
    type Book { id: ID!, title: String!, pages: Int, genre: Genre!, sequel: Book, author: Author! }
    type Author { name: String!, books: [Book] }
    """
  let query = """
    query Q($a: Boolean!) { book { id title pages genre sequel { id } author { name books { id @skip(if: $a) } } }
      found { __typename ... on Book { pages } } }
    """
  guard let types = try? Parser.parse(Source(path: "schema", text: schema)),
    let document = try? Parser.parse(Source(path: "query", text: query))
  else { fatalError("the fixed texts don't parse") }
  let file = OperationFile(path: "query", document: document, imports: [])
  let fragments = SharedFragments([file])
  let catalog = OperationCatalog([.init(file, identity: .init(device: 0, inode: 0), fragments: fragments)], fragments)
  return Project(schema: SchemaBuilder.build([types]).schema, catalog: catalog, settings: .detached)
}()

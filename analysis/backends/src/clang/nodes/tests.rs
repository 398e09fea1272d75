use crate::fixture;

const HEADER: &str = "include \"clang-properties.td\"";

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{HEADER}{text}"));
}

#[test]
fn a_lost_base_is_one_mistake() {
    check(
        r#"
def Loop : StmtNode<Stmt, true>;
def While : StmtNode<?>;
                  // ^ invalid-node-hierarchy
"#,
    );
}

#[test]
fn a_node_that_is_its_own_base_is_never_reached() {
    check(
        r#"
def Loop : TypeNode<?> { let Base = Loop; }
"#,
    );
}

#[test]
fn kinds_of_type_exclude_each_other() {
    check(
        r#"
def SugarType : TypeNode<Type, true>, NeverCanonical;
 // ^^^^^^^^^ invalid-type-node
"#,
    );
}

#[test]
fn properties_are_inherited_unless_ignored() {
    check(
        r#"
def ShapeType : TypeNode<Type, true>;
def : Property<"rank", UInt32> { let Class = ShapeType; let Read = "rank()"; }
def TileType : TypeNode<ShapeType>;
def : Creator<"tile()"> { let Class = TileType; }
           // ^^^^^^^^ incomplete-serialization
def RowType : TypeNode<ShapeType>;
def : Creator<"row()"> { let Class = RowType; }
def : Override { let Class = RowType; let IgnoredProperties = ["rank"]; }
def CubeType : TypeNode<ShapeType>;
 // ^^^^^^^^ incomplete-serialization
"#,
    );
}

#[test]
fn a_kind_of_the_wrong_type_is_one_mistake() {
    check(
        r#"
def : PropertyTypeKind<UInt32, Bool, "kind()">;
                    // ^^^^^^ invalid-property-type
def Yes : PropertyTypeCase<Bool, "Yes">;
def : Creator<"true"> { let Class = Yes; }
"#,
    );
}

#[test]
fn the_nodes_of_another_language() {
    fixture::check(
        r#"
class ASTNode;
class TypeNode<TypeNode base> : ASTNode { TypeNode Base = base; }
def Int : TypeNode<?>;
def Float : TypeNode<?>;
def Byte : TypeNode<Int>;
"#,
    );
}

#[test]
fn stand_in_fits_the_schema() {
    fixture::assert_fits_schema(HEADER, 22);
}

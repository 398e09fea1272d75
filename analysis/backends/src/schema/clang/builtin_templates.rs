//! The classes of `BuiltinTemplates.td`.

use crate::schema::RequiredFields;
use crate::schema::clang::builtin_templates as templates;

schema! {
    class BuiltinTemplate {
        list TemplateHead;
    }
    class TemplateArg {
        string Name;
    }
    class Template {
        list Args;
    }
    class Class {
        bit IsVariadic;
    }
    class NTTP {
        string TypeName;
    }
    class BuiltinNTTP {}
}

static PARAMETER: RequiredFields = &[
    required_fields!(@one templates::TemplateArg, Name,),
    required_fields!(@one templates::Template, Args, PARAMETER),
    required_fields!(@one templates::Class, IsVariadic,),
    required_fields!(@one templates::NTTP, TypeName,),
];
pub(crate) static TEMPLATE: RequiredFields =
    required_fields![templates::BuiltinTemplate: TemplateHead => PARAMETER];

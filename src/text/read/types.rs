//! Types, and the declarations of structs and of buffer addresses.

use super::Reader;
use super::cursor::unknown;
use crate::error::{Result, ensure, refuse};
use crate::ir::{
    Dim, Image, ImageFormat, ImageKind, Length, Member, Memory, Name, Packing, Pointee, Scalar,
    Type,
};
use crate::text::lexer::{Kind, Token};
use crate::text::words::{self, DIMS, IMAGE_KINDS, SCALARS, meaning_of};

impl<'a> Reader<'a> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        let mut ty = self.element_type()?;
        let mut lengths = Vec::new();
        while self.eat("[") {
            lengths.push(self.length()?);
            self.expect("]")?;
        }
        while let Some(length) = lengths.pop() {
            ty = self.m.array_type(ty, length)?;
        }
        Ok(ty)
    }

    fn element_type(&mut self) -> Result<Type> {
        if self.eat("{") {
            return self.nested(|reader| reader.members(Name::NONE));
        }
        let word = self.word("a type")?;
        if let Some(kind) = meaning_of(IMAGE_KINDS, word.text) {
            return self.image(kind);
        }
        let found = words::numeric_type(word.text)
            .or((word.text == "sampler").then_some(Type::SAMPLER))
            .or(self.names.types.get(word.text).copied());
        found.ok_or_else(|| {
            let sizes = ["", "x2", "x3", "x4"];
            let numeric = SCALARS.iter().flat_map(|it| sizes.map(|size| format!("{}{size}", it.0)));
            let others = IMAGE_KINDS.iter().map(|it| it.0).chain(["sampler", "f32x4x4"]);
            let named = others.chain(self.names.types.keys().copied()).map(String::from);
            unknown("type", word, numeric.chain(named))
        })
    }

    fn length(&mut self) -> Result<Length> {
        match self.peek() {
            Token { text: "]", .. } => Ok(Length::Runtime),
            Token { kind: Kind::Word, .. } => {
                let word = self.take();
                let constant = self.symbol(word, false)?.value;
                ensure!(self.m.ty(constant).is_integer(), "a length must be an integer");
                self.m.length_from(constant)
            }
            _ => self.number("a length").map(Length::Fixed),
        }
    }

    /// Reads from after the `{`.
    fn members(&mut self, name: Name) -> Result<Type> {
        let members = self.list("}", |reader| {
            let word = reader.word("a member's name")?;
            let name = reader.name(word)?;
            reader.expect(":")?;
            Ok(Member { name, ty: reader.ty()? })
        })?;
        self.m.struct_of(name, &members)
    }

    fn image(&mut self, kind: ImageKind) -> Result<Type> {
        let (position, mut scalar, mut format, mut dim) = (self.m.position, None, None, Dim::D2);
        let (mut arrayed, mut multisampled, mut shadow) = (false, false, false);
        let formats = || ImageFormat::ALL.iter().copied();
        let has_details = self.peek().text == "(";
        for word in if has_details { self.arguments(|reader| Ok(reader.take()))? } else { vec![] } {
            match (word.text, meaning_of(DIMS, word.text), meaning_of(SCALARS, word.text)) {
                ("array", ..) => arrayed = true,
                ("multisampled", ..) => multisampled = true,
                ("shadow", ..) => shadow = true,
                (_, Some(given), _) => dim = given,
                (_, _, given @ Some(_)) => scalar = given,
                _ => {
                    let found = formats().find(|format| format.qualifier() == word.text);
                    format = Some(found.ok_or_else(|| {
                        let others = ["array", "multisampled", "shadow", "f32", "i32", "u32"];
                        let choices = DIMS.iter().map(|it| it.0).chain(others);
                        let choices = choices.chain(formats().map(ImageFormat::qualifier));
                        unknown("property of a texture or image", word, choices)
                    })?);
                }
            }
        }
        self.m.position = position;
        let scalar = scalar.or(format.map(ImageFormat::scalar)).unwrap_or(Scalar::F32);
        let image = Image { kind, scalar, dim, arrayed, multisampled, shadow, format };
        let fits = match scalar {
            Scalar::F32 | Scalar::I32 | Scalar::U32 => true,
            Scalar::I64 | Scalar::U64 => kind == ImageKind::Storage,
            _ => false,
        };
        ensure!(format.is_none() || kind == ImageKind::Storage, "only an `image` has a format");
        ensure!(
            !shadow || kind == ImageKind::Combined,
            "only a `combined` texture can be `shadow`"
        );
        if !fits || !image.exists() || kind == ImageKind::Subpass && (dim != Dim::D2 || arrayed) {
            refuse!(Unsupported, "GLSL has no texture or image of this type");
        }
        Ok(self.m.image_type(image))
    }

    fn define_type(&mut self, word: Token<'a>, ty: Type) -> Result<()> {
        self.m.position = word.position;
        ensure!(!words::is_type_word(word.text), "`{}` is a built-in type", word.text);
        let is_new = self.names.types.insert(word.text, ty).is_none();
        ensure!(is_new, "the type `{}` is declared twice", word.text);
        Ok(())
    }

    pub(super) fn struct_declaration(&mut self) -> Result<()> {
        let word = self.word("the struct's name")?;
        let name = self.name(word)?;
        self.open_brace()?;
        let ty = self.members(name)?;
        self.define_type(word, ty)
    }

    /// The name alone announces the type, so that its pointee can hold it.
    pub(super) fn address_declaration(&mut self) -> Result<()> {
        let word = self.word("the address type's name")?;
        let known = self.names.types.get(word.text).and_then(|&ty| self.m.pointee_index(ty));
        let index = match known.filter(|&index| self.m.pointees[index].ty == Type::VOID) {
            Some(index) => index,
            None => {
                let index = self.m.pointees.len();
                self.m.pointees.push(Pointee::default());
                let ty = self.m.address_type(index);
                self.announced.push((word, index));
                self.define_type(word, ty).map(|()| index)?
            }
        };
        if !self.eat(":") {
            return Ok(());
        }
        let mut pointee = Pointee { ty: self.ty()?, ..Pointee::default() };
        ensure!(self.m.is_struct(pointee.ty), "an address points at a struct");
        let mut layout = None;
        while let Some(word) = self.next_word() {
            match word.text {
                "layout" => layout = Some(self.inside(|reader| reader.layout_for(pointee.ty))?),
                "packing" => pointee.packing = self.packing()?,
                "stride" => pointee.stride = Some(self.argument()?),
                "wraps" => pointee.wraps = true,
                text if words::set_flag(&mut pointee.memory, text) => {}
                _ => {
                    let own = ["layout", "packing", "stride", "wraps"].map(String::from);
                    let choices = words::flag_words(Memory::all()).chain(own);
                    return Err(unknown("property of an address", word, choices));
                }
            }
        }
        let has_one = self.m.members_of(pointee.ty).len() == 1;
        ensure!(!pointee.wraps || has_one, "`wraps` needs a struct of one member");
        pointee.layout = match layout {
            Some(layout) => layout,
            None => self.natural_layout(pointee.ty, Packing::Std430)?,
        };
        self.m.pointees[index] = pointee;
        Ok(())
    }

    pub(super) fn check_addresses(&mut self) -> Result<()> {
        for &(word, index) in &self.announced {
            self.m.position = word.position;
            let is_defined = self.m.pointees[index].ty != Type::VOID;
            ensure!(is_defined, "the file never says what `{}` points at", word.text);
        }
        Ok(())
    }
}

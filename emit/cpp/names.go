package cpp

import "github.com/goopgen/go-opgen/emit/internal/layout"

var reserved = layout.Set(`alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
	char16_t char32_t class compl concept const consteval constexpr constinit const_cast continue co_await
	co_return co_yield decltype default delete do double dynamic_cast else enum explicit export extern false float
	for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private
	protected public register reinterpret_cast requires return short signed sizeof static static_assert
	static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union
	unsigned using virtual void volatile wchar_t while xor xor_eq

	BUFSIZ DOMAIN EDOM EINVAL EIO EOF EPERM ERANGE HUGE I INFINITY NAN NDEBUG NULL OVERFLOW UNDERFLOW WEOF
	errno linux stderr stdin stdout unix`)

// IsReserved reports whether name is a keyword of C++20, or a macro that the
// compiler or a standard header may define without a prefix.
func IsReserved(name string) bool { return reserved[name] }
